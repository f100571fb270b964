package syntax

import "unicode"

// matchClosers pairs brackets and quotes as a person would, also inside plain
// values, where YAML sees none. The result holds, at each opening character,
// the index of the closing one, and zero elsewhere.
func (s *source) matchClosers() []int32 {
	closers := make([]int32, len(s.chars))
	var open []int
	closeIf := func(opener rune, i int) {
		if last := len(open) - 1; last >= 0 && s.chars[open[last]] == opener {
			closers[open[last]] = int32(i)
			open = open[:last]
		}
	}
	// unclosedTo spares a line of stray quotes from being searched once for each.
	unclosedTo := map[rune]int{}
	for i := 0; i < len(s.chars); i++ {
		switch char := s.chars[i]; {
		case s.startsComment(i):
			i = s.line(i).end
		case isQuote(char) && !isWord(s.at(i-1)) && i >= unclosedTo[char]:
			if end := s.closingQuote(i); s.at(end) == char {
				closers[i] = int32(end)
				i = end
			} else {
				unclosedTo[char] = end
			}
		case char == '(' || opensFlow(char):
			open = append(open, i)
		case char == ')':
			closeIf('(', i)
		case closesFlow(char):
			for len(open) > 0 && s.chars[open[len(open)-1]] == '(' {
				open = open[:len(open)-1]
			}
			if char == ']' {
				closeIf('[', i)
			} else {
				closeIf('{', i)
			}
		}
	}
	return closers
}

// closingQuote returns the quote that closes the one at start or, if there is
// none, the end of the line.
func (s *source) closingQuote(start int) int {
	quote := s.at(start)
	i := start + 1
	for ; s.at(i) != '\n'; i++ {
		switch char, next := s.at(i), s.at(i+1); {
		case quote == '"' && char == '\\' && next != '\n', quote == '\'' && char == quote && next == quote:
			i++
		case char == quote && (quote == '"' || !isWord(next)): // else an apostrophe
			return i
		}
	}
	return i
}

// after returns the character after i or, if i opens a bracket or a quote that
// closes ahead of limit, the one after that.
func (s *source) after(i, limit int) int {
	if i < len(s.chars) {
		if closer := int(s.closers()[i]); closer > 0 && closer < limit {
			return closer + 1
		}
	}
	return i + 1
}

// valueFrom returns the value that a person sees at start. It runs to a comment
// or the end of the line, and in a flow collection to a comma or a closing
// bracket, but not to those inside brackets or quotes that close ahead of limit.
func (s *source) valueFrom(start, limit int, inFlow bool) span {
	value := span{start, start}
	for i := start; i < limit && s.at(i) != '\n' && !s.startsComment(i); i = s.skipBlanks(value.end) {
		if inFlow && endsFlowValue(s.at(i)) {
			break
		}
		value.end = s.after(i, limit)
	}
	return value
}

func isWord(char rune) bool {
	return unicode.IsLetter(char) || unicode.IsDigit(char)
}
