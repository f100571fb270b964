package syntax

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/statetree-go/statetree/internal/diag"
)

// Text is a file of another format as [Parse] would see it: in UTF-8, with plain
// line breaks, and within the size limit. It reports false after a problem.
func Text(name string, data []byte, problems *diag.List) (string, bool) {
	return decode(name, data, false, problems)
}

// decode brings data to UTF-8 with plain line breaks, so that nothing later
// depends on the editor that saved it. It reports false after a problem.
func decode(name string, data []byte, isYAML bool, problems *diag.List) (string, bool) {
	if len(data) > MaxSize {
		problems.Error(diag.StartOf(name), codeTooLarge, "the file is larger than %d MiB", MaxSize>>20).Hint("split it into several files")
		return "", false
	}
	decoded, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), data)
	if err != nil {
		problems.Error(diag.StartOf(name), codeSyntax, "the file cannot be decoded: %v", err).Hint("save it as UTF-8")
		return "", false
	}
	// The YAML library would skip a second byte order mark without counting it.
	text := PlainLineEnds(strings.TrimLeft(string(decoded), "\ufeff"))
	if isYAML {
		text = joinSurrogates(text)
	}
	for offset, char := range text {
		refuse := func(format string, args ...any) *diag.Problem {
			return problems.Error(diag.NewFile(name, text).PosAt(offset), codeSyntax, format, args...)
		}
		switch {
		case ' ' <= char && char <= '~':
			continue
		case char == utf8.RuneError && !strings.HasPrefix(text[offset:], "\ufffd"):
			refuse("byte 0x%02X is not valid UTF-8", text[offset]).Hint("save the file as UTF-8")
		case char == 0:
			refuse("the file holds a zero byte").Hint("it may be binary, or UTF-16 with no byte order mark; save it as UTF-8")
		case isYAML && isForbidden(char):
			refuse("the invisible character %U is not allowed", char).Hint(`remove it, or write \u%04X inside double quotes`, char)
		default:
			continue
		}
		return "", false
	}
	return text, true
}

// escapes finds surrogate pairs, and escaped backslashes so as to step over them.
var escapes = regexp.MustCompile(`\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..`)

// joinSurrogates rewrites the one escape that JSON has and the YAML library
// refuses: the pair that many programs write for an emoji.
func joinSurrogates(text string) string {
	if !strings.Contains(text, `\u`) || !json.Valid([]byte(text)) {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(escape string) string {
		var char string
		if escape == `\\` || json.Unmarshal([]byte(`"`+escape+`"`), &char) != nil {
			return escape
		}
		return fmt.Sprintf(`\U%08X`, []rune(char)[0])
	})
}

// isForbidden holds for what YAML forbids, and for the rare separators that the
// library counts as line breaks although editors do not.
func isForbidden(char rune) bool {
	switch char {
	case '\u2028', '\u2029', '\ufffe', '\uffff':
		return true
	}
	return unicode.IsControl(char) && !isSpace(char)
}
