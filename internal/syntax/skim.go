package syntax

// The YAML library hands over nothing until it has built a node for every value,
// which for a large file takes seconds and gigabytes. Its tokens and events are not
// exported, and its hooks hear only of depth and aliases. Skimming finds where the
// entries are in a small part of that time and memory, so that a file can be refused first.
// It builds no value and judges no mistake. FuzzSkim holds it to the library's reading.

import (
	"iter"
	"strings"
)

// Entry is a key or a list item, as skimming finds it. Aliases are not followed.
type Entry struct {
	// Path is the keys that lead to it, its own last. A list item's is empty. It is valid until the next entry.
	Path []string
	// Value is, as it is spelt, a scalar that stands after the key on the same line.
	Value string

	at int
}

func skim(text string) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		s := skimmer{text: text, yield: yield, keyAt: -1}
		for s.skipSpace(); s.at < len(text) && !s.stopped; s.skipSpace() {
			s.token()
		}
		s.flush()
	}
}

type skimmer struct {
	text          string
	at, lineStart int
	yield         func(Entry) bool
	latest        Entry // it waits for its value; its Path is empty if there is none
	stopped       bool

	open []collection
	path []string // the latest key of each open collection
	// The latest value, which a colon would make a key. Outside brackets, keyAt is -1 until a line has one.
	key   string
	keyAt int
	// mark is the last token if that was a bracket, a comma or, as `:`, either sign of a pair. Otherwise it is zero.
	mark byte
}

type collection struct {
	list, flow bool
	indent     int  // of a block collection
	lone       bool // a pair in a flow list, with no braces
	asked      bool // its latest key has a question mark, and no colon yet
	begun      bool // in brackets: an entry has been seen since the last comma
}

func (s *skimmer) top() *collection {
	if len(s.open) == 0 {
		return &collection{indent: -1}
	}
	return &s.open[len(s.open)-1]
}

func (s *skimmer) push(c collection) {
	s.flush() // its path may lie where the new one will
	s.open, s.path = append(s.open, c), append(s.path, "")
}

func (s *skimmer) pop() { s.open, s.path = s.open[:len(s.open)-1], s.path[:len(s.path)-1] }

func (s *skimmer) found(at int, key string) {
	s.flush()
	s.path[len(s.path)-1] = key
	s.latest = Entry{Path: s.path, at: at}
}

func (s *skimmer) flush() {
	if len(s.latest.Path) > 0 && !s.stopped {
		s.stopped = !s.yield(s.latest)
	}
	s.latest = Entry{}
}

func (s *skimmer) token() {
	start, flow, mark := s.at, s.top().flow, s.mark
	char, alone := s.text[start], s.spaceAt(start+1)
	afterColon := mark == ':' && s.latest.at >= s.lineStart
	for !flow && s.top().indent > start-s.lineStart {
		s.pop()
	}
	s.at, s.mark = start+1, 0
	switch {
	case start == s.lineStart && s.markerAt(start):
		s.open, s.path, s.at = s.open[:0], s.path[:0], start+len("---")
	case start == s.lineStart && char == '%':
		s.at = s.lineEnd(start)
	case char == '[' || char == '{':
		s.value(start, "")
		s.push(collection{list: char == '[', flow: true})
		s.mark = char
	case endsFlowValue(rune(char)):
		s.endFlowEntry(char != ',')
		s.mark = char
	case char == '-' && alone && !flow:
		s.blockEntry(start, "", true)
	case char == '?' && alone:
		s.keyAt, s.key = start, ""
		s.pair(start)
		s.top().asked = true
	case char == ':' && (alone || flow && !s.colonBeginsWord(mark)):
		s.pair(start)
	case char == '&' || char == '*':
		s.skipName()
		s.value(start, "")
	case char == '!':
		s.skipTag(flow)
		s.value(start, "")
	case (char == '|' || char == '>') && !flow:
		s.skipBlockScalar()
	case isQuote(rune(char)):
		s.scalar(start, s.quoted(char), afterColon)
	default:
		s.scalar(start, s.plain(start, flow), afterColon)
	}
}

func (s *skimmer) scalar(at int, text string, afterColon bool) {
	if afterColon {
		s.latest.Value = text
	}
	s.value(at, text)
}

// value notes a value, or what stands ahead of one.
func (s *skimmer) value(at int, text string) {
	switch c := s.top(); {
	case !c.flow && s.keyAt < 0:
		s.keyAt = at
	case c.flow && !c.begun && c.list:
		c.begun = true
		s.found(at, "")
	case c.flow && !c.begun:
		c.begun = true
		s.found(at, text)
	}
	s.key = text
}

// pair takes the colon after a key, or the question mark ahead of one.
func (s *skimmer) pair(at int) {
	key := s.key
	s.mark = ':'
	switch c := s.top(); {
	case !c.flow && s.keyAt >= 0:
		s.blockEntry(s.keyAt, key, false)
	case !c.flow:
		if c.list && c.indent == at-s.lineStart {
			s.pop()
		}
		if c = s.top(); !c.asked || c.indent != at-s.lineStart {
			s.blockEntry(at, "", false)
		}
		s.top().asked = false
	case c.list:
		s.value(at, "")
		s.push(collection{flow: true, lone: true})
		s.value(at, key)
	default:
		s.value(at, "")
	}
}

func (s *skimmer) blockEntry(at int, key string, list bool) {
	indent := at - s.lineStart
	if c := s.top(); c.list && !list && c.indent == indent { // a list may be indented no more than its key
		s.pop()
	}
	if c := s.top(); c.indent != indent || c.list != list {
		s.push(collection{list: list, indent: indent})
	}
	s.keyAt, s.top().asked = -1, false
	s.found(at, key)
}

func (s *skimmer) endFlowEntry(closes bool) {
	if s.top().lone {
		s.pop()
	}
	if c := s.top(); c.flow && closes {
		s.pop()
	} else {
		c.begun = false
	}
	s.key = ""
}

// colonBeginsWord is for one in brackets, with no space after it.
func (s *skimmer) colonBeginsWord(after byte) bool {
	switch after {
	case '[', ',':
		return !endsFlowValue(rune(s.text[s.at]))
	case '{', ':':
		return !s.bracketAt(s.at)
	default:
		return false
	}
}

func (s *skimmer) spaceAt(i int) bool { return i >= len(s.text) || isSpace(rune(s.text[i])) }

func (s *skimmer) bracketAt(i int) bool {
	return i < len(s.text) && (opensFlow(rune(s.text[i])) || endsFlowValue(rune(s.text[i])))
}

func (s *skimmer) markerAt(i int) bool {
	return (strings.HasPrefix(s.text[i:], "---") || strings.HasPrefix(s.text[i:], "...")) && s.spaceAt(i+len("---"))
}
