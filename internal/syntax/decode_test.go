package syntax_test

import (
	"testing"

	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/syntax"
)

func TestJSONSurrogatePairIsOneCharacter(t *testing.T) {
	var problems diag.List
	n := syntax.Parse("a.json", []byte(`{"text": "\ud83d\udc68 \\ud83d\\udc68"}`), &problems)
	if got, _ := n.Get("text").Scalar(&problems, "text"); got != "\U0001F468 \\ud83d\\udc68" {
		t.Errorf("got %q, with the problems %v", got, problems.Problems())
	}
}
