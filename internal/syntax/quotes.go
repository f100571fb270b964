package syntax

import (
	"regexp"
	"strings"

	"github.com/statetree-go/statetree/internal/diag"
)

// lineContext is how many characters of a long line a correction shows on each
// side of what it changes.
const lineContext = 120

var (
	// bangs matches `!`, and the texts and the operator in which it is no negation.
	bangs      = regexp.MustCompile(`'[^']*'|"[^"]*"|!=|! *`)
	lineBreaks = regexp.MustCompile(`[ \t]*\n\s*`)
)

// reportUnquoted reports a value that failed the parse. The corrected line also
// quotes the others on it, so that it can be pasted.
func (s *source) reportUnquoted(value span, onLine []span, problems *diag.List) {
	if problems.Full() {
		return
	}
	if onLine[len(onLine)-1].end-onLine[0].start > lineContext {
		onLine = []span{value}
	}
	switch first := s.at(value.start); {
	case first == '!':
		s.reportBang(value, onLine, problems)
	case isQuote(first):
		s.reportQuotes(value.start, "YAML ends this value at its closing quote", onLine, problems)
	case opensFlow(first):
		s.reportQuotes(value.start, "YAML reads the `"+string(first)+"` that starts this value as a "+collectionName(first), onLine, problems)
	case strings.Contains(s.text(value)+" ", ": "):
		problems.Error(s.pos(value.start), codeNeedsQuotes, "YAML reads the colon in this value as the end of a key").
			Hint("put it in quotes, unless a comma or a line break is missing ahead of that key:\n%s", s.corrected(onLine))
	case strings.ContainsAny(s.text(value), "[{"):
		s.reportQuotes(value.start, "YAML reads the brackets in this value as a list or a mapping", onLine, problems)
	default:
		s.reportQuotes(value.start, "YAML gives a meaning to the `"+string(first)+"` that starts this value", onLine, problems)
	}
}

func collectionName(opener rune) string {
	if opener == '[' {
		return "list"
	}
	return "mapping"
}

func (s *source) reportSplit(value span, problems *diag.List) {
	s.reportQuotes(value.start, "YAML splits this value at its comma", []span{value}, problems)
}

func (s *source) reportQuotes(at int, message string, values []span, problems *diag.List) {
	problems.Error(s.pos(at), codeNeedsQuotes, "%s", message).Hint("put it in quotes:\n%s", s.corrected(values))
}

func (s *source) reportBang(value span, onLine []span, problems *diag.List) {
	problems.Error(s.pos(value.start), codeNeedsQuotes, "YAML reads the `!` that starts this value as a tag").
		Hint("write `not` instead (or, if it is text, put it in quotes):\n%s", s.corrected(onLine))
}

// corrected returns the line that holds values, with each of them mended.
// A value that spans lines joins them.
func (s *source) corrected(values []span) string {
	first, last := values[0].start, values[len(values)-1].end
	whole := span{s.line(first).start, s.line(last).end}
	shown := span{max(whole.start, first-lineContext), min(whole.end, last+lineContext)}
	var line strings.Builder
	if shown.start > whole.start {
		line.WriteString("...")
	}
	i := shown.start
	for _, value := range values {
		line.WriteString(s.text(span{i, value.start}))
		line.WriteString(asOneScalar(s.text(value)))
		i = value.end
	}
	line.WriteString(s.text(span{i, shown.end}))
	if shown.end < whole.end {
		line.WriteString("...")
	}
	return line.String()
}

// asOneScalar rewrites a value so that YAML reads it as one scalar, wherever it stands.
func asOneScalar(value string) string {
	value = lineBreaks.ReplaceAllString(value, " ")
	if strings.HasPrefix(value, "!") {
		value = bangs.ReplaceAllStringFunc(value, func(match string) string {
			if strings.TrimSpace(match) == "!" {
				return "not "
			}
			return match
		})
		if !strings.ContainsAny(value, ",:#[]{}") && value[0] != '!' {
			return value
		}
	}
	if strings.ContainsAny(value, `"\`) {
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	}
	return `"` + value + `"`
}
