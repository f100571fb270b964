package cli

// The values of --set and --send.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/diag"
	"github.com/statetree-go/statetree/internal/host"
	"github.com/statetree-go/statetree/internal/syntax"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// input is one --set or --send. It serves every agent of the tree.
type input struct {
	flag   string        // as it was typed
	change string        // of a set: "health = 20"
	due    time.Duration // zero is before the start
	param  bool
	apply  func(*vm.Agent) error
}

// readInputs checks the flags against an agent of the tree, and orders them by time.
func readInputs(a *vm.Agent, sets, sends []string) ([]input, error) {
	var inputs []input
	var errs []error
	add := func(flag string, texts []string, read func(*vm.Agent, string, *diag.List) input) {
		for _, text := range texts {
			var problems diag.List
			in := read(a, text, &problems)
			in.flag = flag + " " + text
			inputs = append(inputs, in)
			for _, p := range problems.Problems() {
				errs = append(errs, fmt.Errorf("%s: %s", in.flag, diag.Render("", 0, 0, "", p.Message, p.Remedy, "", false)))
			}
		}
	}
	add("--set", sets, readSet)
	add("--send", sends, readSend)
	slices.SortStableFunc(inputs, func(a, b input) int { return cmp.Compare(a.due, b.due) })
	return inputs, errors.Join(errs...)
}

func readSet(a *vm.Agent, text string, problems *diag.List) (in input) {
	name, rest, found := strings.Cut(text, "=")
	if !found {
		problems.Error(diag.Pos{}, "", "there is no value").Hint("write name=value, or name=value@2s")
		return in
	}
	name = strings.TrimSpace(name)
	place := host.Find(a, host.Scalar(name), problems)
	if !place.Valid() {
		return in
	}
	isText := place.Type.Kind == value.KindString
	if rest, in.due = cutTime(rest, isText, problems); place.Param && in.due > 0 {
		problems.Error(diag.Pos{}, "", "%s is a param, so it can be set only before the start", name).Hint("leave out the time")
	}
	written := host.Scalar(rest)
	if !isText {
		written = host.ParseValue(rest, problems)
	}
	registry, given := compile.UnitOf(a.Program()).Registry(), place.Type.New()
	if !problems.Failed() && registry.Literal(written, place.Type, given, problems) {
		in.param = place.Param
		in.change = name + " = " + shownValue(registry.Universe(), place.Type, given)
		in.apply = func(a *vm.Agent) error { return place.Store(a, given) }
	}
	return in
}

func readSend(a *vm.Agent, text string, problems *diag.List) (in input) {
	text, in.due = cutTime(text, false, problems)
	in.due = max(in.due, 1) // the start takes no events
	tag, payload, hasPayload := strings.Cut(text, "=")
	n := &syntax.Node{Kind: syntax.Map, Pairs: []syntax.Pair{{Key: host.Scalar("event"), Value: host.Scalar(strings.TrimSpace(tag))}}}
	if hasPayload {
		with := host.ParseValue(payload, problems)
		if with != nil && with.Kind != syntax.Map {
			problems.Error(diag.Pos{}, "", "a payload is a mapping").Hint("write '%s={field: value}'", tag)
		}
		n.Pairs = append(n.Pairs, syntax.Pair{Key: host.Scalar("with"), Value: with})
	}
	if problems.Failed() {
		return in
	}
	event, _ := host.ReadEvent(a.Program(), n, problems)
	in.apply = func(a *vm.Agent) error {
		own := event
		return a.Send(&own)
	}
	return in
}

// cutTime takes off a final @2s. Any other @ is a mistake, unless it can be part of a text.
func cutTime(text string, isText bool, problems *diag.List) (string, time.Duration) {
	at := strings.LastIndexByte(text, '@')
	if at < 0 {
		return text, 0
	}
	tail := strings.TrimSpace(text[at+1:])
	due, err := time.ParseDuration(tail)
	switch {
	case err != nil && (isText || strings.ContainsAny(tail, `]}'"`)):
		return text, 0
	case err != nil || due < 0:
		problems.Error(diag.Pos{}, "", "%q is not a time in the run", tail).Hint("write it with a unit, such as @2s or @1500ms")
	}
	return text[:at], due
}
