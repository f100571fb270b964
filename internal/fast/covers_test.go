package fast_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/fast"
	kit "github.com/statetree-go/statetree/internal/testkit"
	"github.com/statetree-go/statetree/internal/vm"
)

func TestKnownFieldsAreThoseOfTheProgram(t *testing.T) {
	var fields []string
	known := fast.KnownFields()
	for _, of := range []reflect.Type{reflect.TypeFor[vm.State](), reflect.TypeFor[vm.Rule](), reflect.TypeFor[vm.Task]()} {
		for field := range of.Fields() {
			fields = append(fields, of.Name()+"."+field.Name)
		}
	}
	for _, name := range fields {
		if !slices.Contains(known, name) {
			t.Errorf("states that use %s have no plans: take it into account, and add it to knownFields", name)
		}
	}
	for _, name := range known {
		if !slices.Contains(fields, name) {
			t.Errorf("knownFields has %s, which is no field", name)
		}
	}
}

func TestUnknownFieldLeavesItsStateToTheGeneralRules(t *testing.T) {
	const text = `
vars: {n: 0}
states:
  Hub:
    tasks: [walk]
    transitions: [{if: n == 1, to: Outer}, {if: n == 2, to: Ruled}, {if: n == 3, to: Tasked}]
  Outer: {description: It has a child., states: {Inner: {tasks: [walk]}}}
  Ruled: {transitions: [{if: n == 0, set: {n: 4}, to: Hub}]}
  Tasked: {tasks: [{walk: {}, background: true}]}
`
	for field, want := range map[string][]string{
		"":                  {"Hub", "Inner", "Ruled", "Tasked"},
		"State.Description": {"Hub", "Ruled", "Tasked"},
		"Rule.Set":          {"Hub", "Inner", "Tasked"},
		"Task.Background":   {"Hub", "Inner", "Ruled"},
	} {
		t.Run(field, func(t *testing.T) {
			unplanned := (*compile.Unit)(kit.Load(gameOfEveryPace(), text)).WithoutFastPaths()
			planned, jumpedTo := fast.DeriveForgetting(unplanned.Program(), field)
			kit.Equal(t, planned, want)
			kit.Equal(t, jumpedTo, want)
		})
	}
}
