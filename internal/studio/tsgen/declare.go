package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// lineWidth is Biome's, which leaves a union on one line if it fits.
const lineWidth = 130

// declarer turns the types of one socket into TypeScript.
type declarer struct {
	socket
	pkg      *types.Package
	reached  []*types.Named // in the order in which they are declared
	problems []error
}

func (s socket) declare(pkg *types.Package) (string, error) {
	d := declarer{socket: s, pkg: pkg}
	for _, name := range s.messages {
		message := pkg.Scope().Lookup(name)
		if message == nil {
			return "", fmt.Errorf("%s has no type %s", s.source, name)
		}
		d.spell(message.Type())
	}
	text := fmt.Sprintf("// Code generated from %s by `go generate ./...`. DO NOT EDIT.\n", s.source)
	for i := 0; i < len(d.reached); i++ { // a declaration may reach further types
		text += "\n" + d.declaration(d.reached[i])
	}
	return text, errors.Join(d.problems...)
}

func (d *declarer) declaration(t *types.Named) string {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		return "export interface " + d.nameOf(t) + " {\n" + strings.Join(d.fields(fields), "") + "}\n"
	}
	head, members := "export type "+d.nameOf(t)+" =", d.members(t)
	if line := head + " " + strings.Join(members, " | ") + ";"; len(line) <= lineWidth {
		return line + "\n"
	}
	return head + "\n  | " + strings.Join(members, "\n  | ") + ";\n"
}

func (d *declarer) nameOf(t *types.Named) string {
	name := t.Obj().Name()
	return cmp.Or(d.names[t.Obj().Pkg().Name()+"."+name], strings.ToUpper(name[:1])+name[1:])
}

// members lists the constants of a string type, in its own package and in the socket's.
func (d *declarer) members(t *types.Named) (all []string) {
	for _, scope := range []*types.Scope{t.Obj().Pkg().Scope(), d.pkg.Scope()} {
		for _, name := range scope.Names() {
			if c, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(c.Type(), t) && c.Val().Kind() == constant.String {
				all = append(all, strconv.Quote(constant.StringVal(c.Val())))
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// fields gives a line for each key. Those of an embedded struct count as the outer one's.
func (d *declarer) fields(s *types.Struct) (lines []string) {
	for i := range s.NumFields() {
		field, tag := s.Field(i), strings.Split(reflect.StructTag(s.Tag(i)).Get("json"), ",")
		key, options := tag[0], tag[1:]
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() && key == "" {
			lines = append(lines, d.fields(inner)...)
			continue
		}
		if !field.Exported() || key == "-" {
			continue
		}
		if key = cmp.Or(key, field.Name()); d.converted {
			key = strings.ToLower(key[:1]) + key[1:]
		}
		if slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero") || d.mayBeMissing(field.Type()) {
			key += "?"
		}
		spelt := "string"
		if !slices.Contains(options, "string") {
			spelt = d.spell(field.Type())
		}
		lines = append(lines, "  "+key+": "+spelt+";\n")
	}
	return lines
}

// mayBeMissing holds for what can be nil. Where the page does not convert, the server sends no nil list or map.
func (d *declarer) mayBeMissing(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer:
		return true
	case *types.Slice, *types.Map:
		return d.converted
	default:
		return false
	}
}

// spell gives a type as a field has it, and notes the named types that need a declaration.
func (d *declarer) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return d.spellNamed(t)
	case *types.Pointer:
		return d.spell(t.Elem())
	case *types.Slice:
		if types.Identical(t.Elem(), types.Typ[types.Byte]) {
			return "string" // in base64
		}
		return d.spell(t.Elem()) + "[]"
	case *types.Map:
		return "Record<string, " + d.spell(t.Elem()) + ">"
	case *types.Basic:
		switch info := t.Info(); {
		case info&types.IsBoolean != 0:
			return "boolean"
		case info&types.IsString != 0:
			return "string"
		case info&(types.IsInteger|types.IsFloat) != 0:
			return "number"
		}
	}
	d.problems = append(d.problems, fmt.Errorf("%s cannot be written in TypeScript", t))
	return "never"
}

func (d *declarer) spellNamed(t *types.Named) string {
	_, isStruct := t.Underlying().(*types.Struct)
	switch methods := types.NewMethodSet(types.NewPointer(t)); {
	case methods.Lookup(nil, "MarshalJSON") != nil:
		return "unknown"
	case methods.Lookup(nil, "MarshalText") != nil:
		return "string"
	case !isStruct && len(d.members(t)) == 0:
		return d.spell(t.Underlying())
	}
	name := d.nameOf(t)
	if i := slices.IndexFunc(d.reached, func(other *types.Named) bool { return d.nameOf(other) == name }); i < 0 {
		d.reached = append(d.reached, t)
	} else if d.reached[i] != t {
		d.problems = append(d.problems, fmt.Errorf("%s and %s would both be %s: add one to the socket's names", d.reached[i], t, name))
	}
	return name
}
