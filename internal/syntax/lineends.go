package syntax

// A file's lines may end in LF, CR LF or CR, even in a mix. Only this file knows that:
// a text has LF from the moment it is read until it is saved.

import "strings"

// PlainLineEnds ends each line of text in LF.
func PlainLineEnds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// RestoreLineEnds gives each line of text the end that it had in before, which may mix them.
// A line is known by its place where lines have not moved, and elsewhere by its content.
func RestoreLineEnds(before, text string) string {
	if !strings.Contains(before, "\r") {
		return text
	}
	old, ends := splitLines(before)
	lines := strings.Split(text, "\n")
	head, tail := 0, 0
	for head < min(len(old), len(lines)) && (old[head] == lines[head] || len(old) == len(lines)) {
		head++
	}
	for head+tail < min(len(old), len(lines)) && old[len(old)-1-tail] == lines[len(lines)-1-tail] {
		tail++
	}
	moved := map[string][]int{}
	for i := head; i < len(old)-tail; i++ {
		moved[old[i]] = append(moved[old[i]], i)
	}
	var out strings.Builder
	was := 0 // a new line ends as the one before it does
	for i, line := range lines[:len(lines)-1] {
		switch places := moved[line]; {
		case i < head:
			was = i
		case i >= len(lines)-tail:
			was = i + len(old) - len(lines)
		case len(places) > 0:
			was, moved[line] = places[0], places[1:]
		}
		out.WriteString(line + ends[min(was, len(ends)-1)])
	}
	return out.String() + lines[len(lines)-1]
}

// splitLines gives one more line than there are ends.
func splitLines(text string) (lines, ends []string) {
	for {
		at := strings.IndexAny(text, "\r\n")
		if at < 0 {
			return append(lines, text), ends
		}
		end := text[at : at+1]
		if strings.HasPrefix(text[at:], "\r\n") {
			end = "\r\n"
		}
		lines, ends, text = append(lines, text[:at]), append(ends, end), text[at+len(end):]
	}
}
