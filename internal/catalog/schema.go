package catalog

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/statetree-go/statetree/internal/expr"
	"github.com/statetree-go/statetree/internal/value"
)

// Datum is a record or a service that a schema names.
type Datum struct {
	Name    string
	Type    reflect.Type
	Service bool
	// Writable lists the fields that set may assign to; "*" is all of them.
	Writable []string
}

// Schema says what the host supplies to a tree, and what the tree may use.
type Schema struct {
	Name, Doc string
	Data      []Datum
	Nodes     []string // of the game's; nil allows all

	NoEvaluators, NoParams, OneTask, EntityStorage bool
}

// Datum finds a record or a service by name. A nil schema has none.
func (s *Schema) Datum(name string) *Datum {
	for i := 0; s != nil && i < len(s.Data); i++ {
		if s.Data[i].Name == name {
			return &s.Data[i]
		}
	}
	return nil
}

func (s *Schema) check(u *value.Universe) error {
	for i, datum := range s.Data {
		if !expr.IsName(datum.Name) || expr.IsReserved(datum.Name) || s.Datum(datum.Name) != &s.Data[i] {
			return fmt.Errorf("schema %s: %q is not a name, is reserved, or is there twice", s.Name, datum.Name)
		}
		record := datum.Type
		if record.Kind() == reflect.Pointer {
			record = u.Of(record.Elem()).Go
		}
		for _, name := range datum.Writable {
			if name != "*" && !slices.ContainsFunc(u.Fields(record), func(f value.Field) bool { return f.Name == name }) {
				return fmt.Errorf("schema %s: %s has no field %q to mark writable", s.Name, u.Of(datum.Type).Name, name)
			}
		}
	}
	return nil
}
