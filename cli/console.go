package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/statetree-go/statetree/internal/diag"
)

// console is the one way out for text. Files are untrusted, so it lets no control character through.
type console struct {
	out    *bufio.Writer // keeps the first error, which Run reports
	stderr io.Writer
}

func newConsole(stdout, stderr io.Writer) *console { return &console{bufio.NewWriter(stdout), stderr} }

// say writes a line of results.
func (c *console) say(format string, args ...any) { writeLines(c.out, fmt.Sprintf(format, args...)) }

// warn writes a line of diagnostics, after the results so far.
func (c *console) warn(format string, args ...any) {
	c.flush()
	writeLines(c.stderr, fmt.Sprintf(format, args...))
}

func (c *console) flush() { _ = c.out.Flush() }

func writeLines(w io.Writer, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		_, _ = fmt.Fprintln(w, strings.TrimRight(diag.Printable(line), " "))
	}
}

func sayJSON[T any](c *console, result T) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(result); err != nil {
		return err
	}
	// JSON escapes only the controls of ASCII. An escape keeps the value that a replacement would lose.
	for _, r := range text.String() {
		if r > '~' && diag.Printable(string(r)) != string(r) {
			_, _ = fmt.Fprintf(c.out, `\u%04x`, r)
		} else {
			_, _ = c.out.WriteRune(r)
		}
	}
	return nil
}

// counted is "1 file" or "12,000 files".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

func grouped(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
