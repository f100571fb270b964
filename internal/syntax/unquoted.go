package syntax

import (
	"slices"
	"strings"
)

// lineReader reads one line that failed to parse as its author meant it, to find
// the values that YAML cannot take without quotes.
type lineReader struct {
	*source
	culprits []span
}

func (s *source) unquotedValues(line span, inFlow bool) []span {
	r := lineReader{source: s}
	i := s.skipBlanks(line.start)
	if inFlow {
		r.entries(span{i, line.end}, 0)
		return r.culprits
	}
	dashed := false
	for s.at(i) == '-' && isBlank(s.at(i+1)) {
		i, dashed = s.skipBlanks(i+1), true
	}
	entry := s.valueFrom(i, line.end, false)
	// With no key and no dash, a plain line is more likely a key without its colon.
	if _, keyed := r.colon(entry); keyed || dashed || opensFlow(s.at(i)) {
		r.entry(entry, false, 0)
	}
	return r.culprits
}

// entries reads the inside of a flow collection.
func (r *lineReader) entries(inside span, depth int) {
	for i := r.skipBlanks(inside.start); i < inside.end && !r.startsComment(i); {
		entry := r.valueFrom(i, inside.end, true)
		r.entry(entry, true, depth)
		i = r.skipBlanks(max(entry.end, i+1))
	}
}

// entry reads `key: value`, or a value alone.
func (r *lineReader) entry(entry span, inFlow bool, depth int) {
	if colon, ok := r.colon(entry); ok {
		entry.start = r.skipBlanks(colon + 1)
	}
	value := span{r.skipAnchor(entry.start), entry.end}
	if value.start >= value.end || depth > maxDepth {
		return
	}
	if opensFlow(r.at(value.start)) {
		r.bracketed(value, depth)
	} else if r.needsQuotes(value, inFlow) {
		r.culprits = append(r.culprits, value)
	}
}

// bracketed reads a value that starts with a bracket: a collection, or text.
func (r *lineReader) bracketed(value span, depth int) {
	end := r.after(value.start, value.end)
	if end == value.start+1 { // it closes on a later line
		r.entries(span{end, value.end}, depth+1)
		return
	}
	inside := span{value.start + 1, end - 1}
	_, keyed := r.colon(inside)
	if end < value.end && !keyed {
		if !r.isStray(span{end, value.end}) {
			r.culprits = append(r.culprits, value)
		}
		return
	}
	before := len(r.culprits)
	r.entries(inside, depth+1)
	if len(r.culprits) > before && !keyed && r.at(value.start) == '{' { // a placeholder: {a[0]}
		r.culprits = append(r.culprits[:before], value)
	}
}

// isStray reports whether what follows a complete value is only a comma or a
// bracket too many, which quotes would not mend.
func (r *lineReader) isStray(tail span) bool {
	return strings.Trim(r.text(tail), ",]} \t") == ""
}

// colon finds the first colon in part that ends a key.
func (r *lineReader) colon(part span) (int, bool) {
	for i := part.start; i < part.end; i = r.after(i, part.end) {
		if r.at(i) == ':' && (isSpace(r.at(i+1)) || r.at(i-1) == '"') {
			return i, true
		}
	}
	return 0, false
}

// needsQuotes reports whether YAML cannot read value as one scalar.
func (r *lineReader) needsQuotes(value span, inFlow bool) bool {
	text := r.text(value)
	switch first := r.at(value.start); {
	case isQuote(first):
		// Not when it is unclosed, nor when a comma is missing ahead of the next key.
		end := r.after(value.start, value.end)
		_, keyed := r.colon(value)
		return end > value.start+1 && end < value.end && !keyed && !r.isStray(span{end, value.end})
	case first == '|' || first == '>':
		return inFlow || strings.Trim(text[1:], "+-0123456789") != "" // else a block scalar's header
	case first == '*':
		return strings.ContainsAny(text[1:], " *") // else an alias
	case strings.ContainsRune("!@`%", first):
		return true
	case first == '-' || first == '?':
		if isSpace(r.at(value.start + 1)) {
			return true
		}
	}
	return strings.Contains(text+" ", ": ") || inFlow && slices.ContainsFunc(r.chars[value.start:value.end], opensFlow)
}
