package syntax

import (
	"strings"
	"testing"

	"github.com/statetree-go/statetree/internal/diag"
)

// Problems and the debugger both show a node's file, and know only LF.
func TestNoLaterStageSeesOtherLineEnds(t *testing.T) {
	const plain = "a: 1\nif: x\n"
	for _, end := range []string{"\r\n", "\r"} {
		at := Parse("f", []byte(strings.ReplaceAll(plain, "\n", end)), &diag.List{}).Get("if").Pos
		shown := diag.Problem{Pos: at, Code: "c", Message: "m"}
		if at.File.Text() != plain || shown.String() != "f:2:5: m [c]\n    if: x\n        ^" {
			t.Errorf("with %q the text is %q, and a problem is %q", end, at.File.Text(), shown.String())
		}
	}
}
