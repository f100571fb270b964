package value

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"
)

// Export gives the value at p in the form that tools show: a bool, an int64, a
// float64, a time.Duration, a Vec, an Entity, a string (also for a tag or an
// enum), a []any of these, or the game's own value.
func (u *Universe) Export(t *Type, p unsafe.Pointer) any {
	switch t.Kind {
	case KindBool:
		return *(*bool)(p)
	case KindInt:
		return t.Repr.LoadInt(p)
	case KindFloat:
		return t.Repr.LoadFloat(p)
	case KindDuration:
		return time.Duration(t.Repr.LoadInt(p))
	case KindVec:
		return *(*Vec)(p)
	case KindEntity:
		return Entity(t.Repr.LoadInt(p))
	case KindString:
		return *(*string)(p)
	case KindTag:
		return u.Tags.Name(Tag(t.Repr.LoadInt(p)))
	case KindEnum:
		return t.Member(t.Repr.LoadInt(p))
	case KindList:
		list := t.ListAt(p)
		items := make([]any, list.Len)
		for i := range items {
			items[i] = u.Export(t.Elem, list.At(t.Elem, i))
		}
		return items
	default:
		return reflect.NewAt(t.Go, p).Elem().Interface()
	}
}

// Member names an enum's value.
func (t *Type) Member(index int64) string {
	if index < 0 || index >= int64(len(t.Members)) {
		return strconv.FormatInt(index, 10)
	}
	return t.Members[index]
}

// Text writes what Export gave, as a log line or a dump shows it.
func Text(exported any) string {
	switch v := exported.(type) {
	case float64:
		return floatText(v)
	case Vec:
		return "vec(" + floatText(v.X) + ", " + floatText(v.Y) + ", " + floatText(v.Z) + ")"
	case Entity:
		if v == 0 {
			return "none"
		}
		return "#" + strconv.FormatUint(uint64(v), 10)
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = Text(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	default:
		return fmt.Sprintf("%+v", v)
	}
}

// floatText keeps to plain digits for the sizes that games use, and shows a
// number that came from a float32 without the noise of widening it.
func floatText(v float64) string {
	bits := 64
	if float64(float32(v)) == v && v < 1<<24 && v > -1<<24 {
		bits = 32
	}
	if size := max(v, -v); size >= 1e21 || size != 0 && size < 1e-6 {
		return strconv.FormatFloat(v, 'g', -1, bits)
	}
	return strconv.FormatFloat(v, 'f', -1, bits)
}

// Spelled reports whether a host may hold a t in the type as, by its name.
func Spelled(t, as *Type) bool {
	if t.Kind == KindList && as.Kind == KindList {
		return Spelled(t.Elem, as.Elem)
	}
	return as.Kind == KindString && (t.Kind == KindEnum || t.Kind == KindTag)
}

// Translate is Convert that also turns enums and tags into their names, and back.
func (u *Universe) Translate(t *Type, to unsafe.Pointer, source *Type, from unsafe.Pointer) error {
	switch {
	case !Spelled(t, source) && !Spelled(source, t):
		return t.Convert(to, source, from)
	case t.Kind == KindList:
		items := source.ListAt(from)
		list := t.Elem.NewList(items.Len)
		for i := range items.Len {
			if err := u.Translate(t.Elem, list.At(t.Elem, i), source.Elem, items.At(source.Elem, i)); err != nil {
				return err
			}
		}
		return t.StoreList(to, t.Elem, list)
	case source.Kind == KindEnum:
		*(*string)(to) = source.Member(source.Repr.LoadInt(from))
		return nil
	case source.Kind == KindTag:
		*(*string)(to) = u.Tags.Name(Tag(source.Repr.LoadInt(from)))
		return nil
	}
	name := *(*string)(from)
	if index := slices.Index(t.Members, name); index >= 0 {
		return t.StoreInt(to, int64(index))
	}
	if t.Kind == KindEnum || name != "" && !ValidTag(name) {
		return fmt.Errorf("%q is not %s", name, t.Phrase())
	}
	return t.StoreInt(to, int64(u.Tags.Intern(name)))
}
