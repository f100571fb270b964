package diag

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const (
	// windowWidth is how many characters of a long source line are shown.
	windowWidth = 160
	indent      = "    "
	ellipsis    = "..."
	// tab stands in for a tab, whose width would depend on the terminal.
	tab = "    "
)

// Render formats a problem from its parts, with no final line break:
//
//	guard.tree.yaml:9:9: unknown name "helth" [unknown-name]
//	        if: helth > 0
//	            ^
//	    did you mean "health"?
//
// Parts that are empty are left out.
func Render(file string, line, column int, code, message, remedy, sourceLine string, warning bool) string {
	if warning {
		message = "warning: " + message
	}
	if where := location(file, line, column); where != "" {
		message = where + ": " + message
	}
	if code != "" {
		message += " [" + code + "]"
	}
	lines := []string{Printable(message)}
	if sourceLine != "" {
		before, after := window(sourceLine, column)
		lines = append(lines, Printable(before+after))
		if column > 0 {
			lines = append(lines, strings.Repeat(" ", uniseg.StringWidth(Printable(before)))+"^")
		}
	}
	for text := range strings.Lines(remedy) {
		lines = append(lines, Printable(strings.TrimSuffix(text, "\n")))
	}
	return strings.Join(lines, "\n"+indent)
}

// window splits line ahead of column, and trims both sides to fit windowWidth.
func window(line string, column int) (before, after string) {
	before = prefix(line, column-1)
	after = line[len(before):]
	right := utf8.RuneCountInString(prefix(after, windowWidth))
	left := utf8.RuneCountInString(before)
	if room := max(windowWidth-right, windowWidth/2); left > room {
		before = ellipsis + before[len(prefix(before, left-room)):]
		left = room
	}
	if shown := prefix(after, windowWidth-left); len(shown) < len(after) {
		after = shown + ellipsis
	}
	return before, after
}

// prefix returns the first count characters of text.
func prefix(text string, count int) string {
	for offset := range text {
		if count <= 0 {
			return text[:offset]
		}
		count--
	}
	return text
}

// Printable replaces whatever could drive a terminal or reorder a line.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(text, "\t", tab))
}
