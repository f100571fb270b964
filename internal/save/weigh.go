package save

// A byte of CBOR can ask for hundreds in memory, and the library has no budget for a whole item.
// So a large item is weighed first, against the type that it is to fill. What is written is weighed too.

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/fxamacker/cbor/v2"

	"github.com/statetree-go/statetree/internal/vm"
)

// See docs/limits.md.
const (
	// These bound what is read as plain values, as an agent is. A mapping takes up to 350 bytes, and another value 40.
	maxMappings = 300_000
	maxValues   = 3_000_000
	// maxNesting is the most that the library reads. A run task within another takes five levels.
	maxNesting = 1<<16 - 1
	// Lists of structs may take spareRoom, and roomPerByte for each byte of the item. Ours take far less,
	// since their entries have keys and times. It takes a list of empty entries to get there.
	spareRoom   = 64 << 20
	roomPerByte = 10
)

var (
	errTooManyValues = errors.New("one agent can have at most 3,000,000 values, and 300,000 of them mappings")
	errTooDeep       = errors.New("a save can nest at most 65,535 levels deep")
	errHollow        = fmt.Errorf("%w: it has long lists of empty entries", vm.ErrDamaged)
)

// CBOR's major types.
const (
	majorBytes = 2 + iota
	majorText
	majorArray
	majorMap
	majorTag
)

// weigh refuses an item that would take too much memory as a t. It leaves any other mistake to the decoder.
func (c Codec) weigh(data []byte, t reflect.Type) error {
	if len(data) <= maxNesting { // too short to be past any limit
		return nil
	}
	if err := c.decoding.Wellformed(data); err != nil {
		if _, tooDeep := errors.AsType[*cbor.MaxNestedLevelError](err); tooDeep {
			return errTooDeep
		}
		return nil
	}
	s := newScale(data)
	s.item(t)
	return s.excess()
}

// scale reads well-formed CBOR with definite lengths.
type scale struct {
	rest             []byte
	room             int64
	mappings, values int64
	fields           map[reflect.Type]map[string]reflect.Type
}

func newScale(data []byte) *scale {
	return &scale{rest: data, room: spareRoom + roomPerByte*int64(len(data)), fields: map[reflect.Type]map[string]reflect.Type{}}
}

func (s *scale) excess() error {
	switch {
	case s.mappings > maxMappings || s.values > maxValues:
		return errTooManyValues
	case s.room < 0:
		return errHollow
	default:
		return nil
	}
}

// head reads the start of an item, and the bytes of a string. The argument is a length, a count or a number.
func (s *scale) head() (major byte, argument int64, text []byte) {
	major, argument, s.rest = s.rest[0]>>5, int64(s.rest[0]&31), s.rest[1:]
	if argument >= 24 {
		width := 1 << (argument - 24)
		argument = 0
		for _, b := range s.rest[:width] {
			argument = argument<<8 | int64(b)
		}
		s.rest = s.rest[width:]
	}
	if major == majorBytes || major == majorText {
		text, s.rest = s.rest[:argument], s.rest[argument:]
	}
	return major, argument, text
}

func (s *scale) skip() {
	for left := int64(1); left > 0; left-- {
		switch major, count, _ := s.head(); major {
		case majorArray:
			left += count
		case majorMap:
			left += 2 * count
		case majorTag:
			left++
		}
	}
}

// item weighs the next item as a t, which is nil for one that will be passed over or kept encoded.
// At an excess it stops between two items.
func (s *scale) item(t reflect.Type) {
	if t == nil {
		s.skip()
		return
	}
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
		s.room -= int64(t.Size())
	}
	major, count, _ := s.head()
	for ; major == majorTag; major, count, _ = s.head() {
		s.values += 2 // we write none; it is read as a struct of two
	}
	if major != majorArray && major != majorMap {
		return
	}
	for part := s.container(t, major, count); count > 0 && s.excess() == nil; count-- {
		key := s.rest
		if major == majorMap {
			s.item(part)
		}
		if major == majorMap && t.Kind() == reflect.Struct {
			s.item(s.field(t, key))
		} else {
			s.item(part)
		}
	}
}

// container weighs an array or a map by itself, and gives the type of what it holds.
func (s *scale) container(t reflect.Type, major byte, count int64) (part reflect.Type) {
	const perKey = 48 // with the slack in a Go map
	switch kind := t.Kind(); {
	case kind == reflect.Interface:
		part = t
	case kind == reflect.Map, kind == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		part = t.Elem()
	default:
		return nil // the structs that we write as arrays hold no lists
	}
	switch {
	case part.Kind() == reflect.Interface && major == majorMap:
		s.mappings, s.values = s.mappings+1, s.values+2*count
	case part.Kind() == reflect.Interface:
		s.values += count
	case major == majorMap:
		s.room -= count * (perKey + int64(part.Size()))
	default:
		s.room -= count * int64(part.Size())
	}
	return part
}

// field is the type of t's field for an encoded key, or nil.
func (s *scale) field(t reflect.Type, key []byte) reflect.Type {
	if s.fields[t] == nil {
		s.fields[t] = map[string]reflect.Type{}
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("cbor"), ",")
			s.fields[t][cmp.Or(name, field.Name)] = field.Type
		}
	}
	major, number, name := (&scale{rest: key}).head()
	if major != majorText {
		name = strconv.AppendInt(nil, number, 10)
	}
	return s.fields[t][string(name)]
}
