package compile_test

import (
	"slices"
	"testing"
)

// inState puts keys into a state that has a sibling.
func inState(keys string) string { return "states: {A: {" + keys + "}, B: {}}" }

// inRow puts keys into a transition.
func inRow(keys string) string { return inState("transitions: [{" + keys + "}]") }

const inner = "subtrees: {sub: {params: {p: 1}, vars: {v: 1}, if: p > v}}\n"

func TestEachMistakeIsOneRefusal(t *testing.T) {
	for _, m := range []mistake{
		{"unknown-key", inState("^transitons: []"), `"transitions"`},
		{"unknown-key", "^enter: [idle]", "the choices are"},
		{"unknown-key", inRow("^evnt: go, to: B"), `"event"`},
		{"unknown-key", inRow("^evnt: go, if: event.n > 1, to: B"), `"event"`},
		{"unknown-key", inRow("event: go, ^too: B"), `"to"`},
		{"unknown-key", inRow("event: go, ^dealy: 1s, jitter: 1s, to: B"), `"delay"`},
		{"unknown-key", inRow("event: go, ^psuh: B, return: resume"), `"push"`},
		{"unknown-key", "effects: [{event: go, ^to: A}]", "effects"},
		{"unknown-key", "tasks: [wait: {^fro: 1s}]", `"for"`},
		{"unknown-key", "tasks: [{wait: 1s, ^log: hi}]", "dash"},
		{"unknown-key", "tasks: [{wait: 1s, ^backgruond: true}]", `"background"`},
		{"unknown-key", "tasks: [idle: ^3]", "takes no fields"},
		{"unknown-key", "behavior: {repeat: {times: 2, ^doo: idle}}", `"do"`},
		{"unknown-key", inState("link: {^tre: sub}"), `"tree"`},
		{"unknown-key", "^var: {n: 1}\nif: n > 1", `"vars"`},
		{"unknown-key", "events: {hit: {n: int}}\ntasks: [send: {event: hit, with: {^m: 1}}]", `"n"`},
		{"unknown-key", "behavior: idle\n^states: {A: }", "states"},
		{"duplicate-key", "states: {A: , ^A: }", "already"},
		{"duplicate-key", "vars: {n: 1}\ntasks: [set: {n: 1, ^n: 2}]", "already"},
		{"duplicate-name", "params: {n: 1}\nvars: {^n: 2}", "line 1"},
		{"duplicate-name", "tasks: [{mock: , as: m}, {mock: , as: ^m}]", "already"},

		{"needs-quotes", "vars: {seen: true}\nif: ^!seen", "not"},
		{"needs-quotes", "vars: {a: 1}\neffects: [{if: ^min(a, 2) > 1}]", `min(a, 2) > 1"`},
		{"needs-quotes", "vars: {n: 1}\ntasks:\n  - log: ^{n}", `"{n}"`},
		{"needs-quotes", "vars: {n: 1}\ntasks:\n  - log: ^{n} left", `"{n} left"`},
		{"needs-quotes", "vars: {a: [1]}\neffects: [{if: ^a[0] > 1}]", `"a[0] > 1"`},

		{"unknown-state", "states: {Idle: {when_done: ^Idel}}", `"Idle"`},
		{"unknown-state", "start: ^Idel\nstates: {Idle: }", `"Idle"`},
		{"unknown-state", "start: ^X\nstates: {A: {states: {X: }}}", "no child"},
		{"unknown-state", "states: {A: {when_done: ^/X, states: {X: }}}", "/X"},
		{"unknown-state", "subtrees: {sub: {when_done: ^B}}\n" + inState("link: sub"), "own tree"},
		{"ambiguous-state", "when_done: ^X\nstates: {A: {states: {X: }}, B: {states: {X: }}}", "/A/X, /B/X"},
		{"unknown-name", "vars: {health: 1}\nif: 1 < 2 and ^helth > 0", `"health"`},
		{"unknown-name", "vars: {health: 1}\ntasks: [log: \"it\\tis {^helth}\"]", `"health"`},
		{"unknown-name", "vars: {n: 1}\nif: >-\n  n > 1 and\n  ^m > 1", "m"},
		{"unknown-name", "effects: [{if: ^event.n > 1}]", "only a row with"},
		{"unknown-name", "events: {hit: {amount: int}}\neffects: [{event: hit, if: event.^amont > 1}]", `"amount"`},
		{"unknown-name", "delegates: [ready]\ntasks: [listen: ^redy]", `"ready"`},
		{"unknown-name", "states: {A: {tasks: [{mock: , as: m}]}, B: {if: ^m.count > 1}}", "m"},
		{"unknown-name", "tasks: [wait_until: ^m.count > 1, {mock: , as: m}]", "m"},
		{"unknown-name", inner + inState("link: {tree: sub, with: {^q: 1}}"), "no param or var"},
		{"unknown-name", inner + "if: ^v > 1\n" + inState("link: sub"), "v"},
		{"unknown-name", "subtrees: {spare: {if: ^ghost}}", "ghost"},
		{"unknown-node", "tasks: [^wiat: 1s]", `"wait"`},
		{"unknown-node", "tasks: [{^wiat: 1s, as: w}, wait_until: w.done]", `"wait"`},
		{"unknown-node", "tasks: [^sequence: [idle]]", "behavior"},
		{"unknown-node", "evaluators: [^wait: 1s]", "not an evaluator"},
		{"unknown-node", "subtrees: {walk: {behavior: idle}}\nbehavior: ^walk", "include"},
		{"unknown-node", "nodes: {sees: {kind: condition}}\ntasks: [^sees]", "sees(...)"},
		{"unknown-event", "events: [alarm]\ntasks: [wait_for: ^alram]", `"alarm"`},
		{"unknown-event", "events: [a.b]\ntasks: [send: ^a]", "not declared"},
		{"unknown-event", "events: [a]\n" + inState("emit: {success: ^b}"), "not declared"},
		{"unknown-type", "vars: {n: {type: ^flaot}}\nif: n > 1", `"float"`},
		{"unknown-schema", "schema: ^npc\nif: body.health > 1", "--nodes"},
		{"unknown-format", "format: ^2\nanything: 1", "format 2"},

		{"type-mismatch", "tasks: [wait: ^2]", "2s"},
		{"type-mismatch", "vars: {b: true}\nif: b ^< true", "no order"},
		{"type-mismatch", "vars: {e: {type: enum, of: [a, b]}}\nif: e ^> a", "no order"},
		{"type-mismatch", "vars: {n: 1}\ntasks: [set: {n: ^n / 2}]", "floor"},
		{"type-mismatch", "vars: {n: 1}\nif: \"n in [1, ^true]\"", "a bool"},
		{"type-mismatch", "vars: ^[n]\nif: n > 1", "mapping"},
		{"type-mismatch", "events: ^hit\ntasks: [send: hit]", "mapping"},
		{"type-mismatch", "states: ^[A, B]", "dashes"},
		{"type-mismatch", "tasks: ^idle", "list"},
		{"type-mismatch", inState("manual: ^yes"), "true"},
		{"type-mismatch", inner + "vars: {f: 1.0}\n" + inState("link: {tree: sub, share: {v: ^f}}"), "a float"},
		{"type-mismatch", "subtrees: {sub: ^3}\n" + inState("link: {tree: sub, with: {p: 1}}"), "mapping"},
		{"read-only", "params: {n: 1}\ntasks: [set: {^n: 2}]", "vars"},
		{"read-only", "events: {hit: {n: int}}\neffects: [{event: hit, set: {^event.n: 2}}]", "event"},
		{"read-only", "tasks: [{mock: , as: m}, set: {^m.count: 2}]", "output"},
		{"read-only", inner + "vars: {n: 1}\n" + inState("link: {tree: sub, share: {p: ^n}}"), "with"},
		{"unbound-input", "tasks: [^wait]", "`for`"},
		{"unbound-input", "behavior: {^while: {do: idle}}", "`if`"},

		{"no-trigger", inState("transitions: [^{to: B}]"), "nothing triggers"},
		{"no-trigger", "effects: [^{do: [log: hi]}]", "nothing triggers"},
		{"no-trigger", "transitions: [^null]", "empty"},
		{"no-target", inState("transitions: [^{event: go}]"), "stay"},
		{"no-target", "states: {A: {when_done: ^next}}", "no next sibling"},
		{"bad-transition", inRow("event: go, ^result: success, to: B"), "iteration"},
		{"bad-transition", inRow("event: go, to: B, ^reenter: resume"), "own state"},
		{"bad-transition", "any: [{^on: done, to: root}]", "transitions"},
		{"bad-transition", inner + inState("link: sub, transitions: [{^on: iteration, to: B}]"), "passes"},
		{"bad-transition", inner + inState("candidates: [tree: sub], transitions: [{^on: iteration, to: B}]"), "passes"},
		{"bad-transition", inState("repeat: true, tasks: [fail], transitions: [{^on: failure, to: B}]"), "repeats"},
		{"bad-transition", inRow("on: done, ^priority: high, to: B"), "written order"},
		{"bad-transition", inRow("on: done, ^delay: 1s, to: B"), "delay"},
		{"bad-transition", inRow("after: 1s, ^delay: 1s, to: B"), "delay"},
		{"bad-transition", inRow("every: 1s, ^delay: 1s, to: B"), "delay"},
		{"bad-transition", inRow("event: go, to: B, ^return: resume"), "push"},
		{"bad-transition", inRow("event: go, to: ^finish"), "succeed or fail"},
		{"bad-transition", inRow("event: go, push: ^root"), "a state or next"},
		{"bad-transition", inRow("event: go, to: B, ^push: B"), "not both"},
		{"bad-transition", inRow("event: go, ^after: 1s, if: event.n > 1, to: B"), "one trigger"},
		{"bad-transition", inRow("event: go, ^jitter: 1s, to: B"), "delay"},
		{"bad-state", inState("tasks: [idle], ^behavior: idle"), "two bodies"},
		{"bad-state", inner + inState("link: sub, ^states: {X: }"), "beside"},
		{"bad-state", "^start: A\nselect: first\nstates: {A: }", "keep one"},
		{"bad-state", inner + inState("candidates: [{tree: sub, default: true}, {tree: sub, ^default: true}]"), "two default"},
		{"bad-state", inner + inState("candidates: [{tree: sub, default: true, ^if: true}]"), "`if`"},
		{"bad-state", inState("emit: {success: a, failure: ^a}"), "both"},
		{"bad-state", "tasks: {in_order: [{idle: , ^background: true}]}", "together"},
		{"bad-state", "tasks: {in_order: [{idle: , ^hold: true}]}", "together"},
		{"bad-state", "tasks: {in_order: [{idle: , ^keep: true}]}", "together"},
		{"bad-state", inState("cleanup: [^wait: 1s]"), "cleanup"},
		{"bad-state", inRow("event: go, do: [^idle], to: B"), "`do`"},
		{"bad-state", inner + "behavior: {^run: sub}", "include"},
		{"bad-state", inner + "behavior: {include: ^sub}", "state tree"},
		{"bad-name", "states: {^next: }", "cannot name"},
		{"bad-name", "states: {^a/b: }", "slash"},
		{"bad-name", "vars: {^self: 1}", "reserved"},
		{"bad-name", "vars: {^max-speed: 1}", "underscores"},
		{"bad-name", "tasks: [send: ^a..b]", "dots"},
		{"bad-value", inRow("on: ^iteraton, result: success, to: B"), `"iteration"`},
		{"bad-value", inRow("every: ^0s, to: B"), "more than zero"},
		{"bad-value", "tasks: [wait: ^-1s]", "negative"},
		{"bad-value", "max_events: ^0", "from 1"},
		{"bad-value", "behavior: {parallel: {success: ^3, do: [idle, idle]}}", "at most 2"},
		{"bad-value", "behavior: {invert: ^[idle, idle]}", "sequence"},

		{"missing-tree", inState("link: ^./nowhere.tree.yaml"), "relative"},
		{"missing-tree", inState("link: ^../out.tree.yaml"), "outside"},
		{"missing-tree", inState("link: ^main"), "./main.tree.yaml"},
		{"missing-tree", "behavior: ^nowhere.bt.yaml", "cannot read"},
		{"link-cycle", inState("link: ^./main.tree.yaml"), "itself"},
		{"link-cycle", "subtrees: {s: {states: {X: {candidates: [tree: ^s]}}}}\n" + inState("link: s"), "itself"},
		{"link-cycle", "subtrees: {s: {tasks: [run: ^s]}}\ntasks: [run: s]", "itself"},
		{"link-cycle", "subtrees: {s: {behavior: {include: ^s}}}\nbehavior: {include: s}", "itself"},
		{"bad-storage", "storage: entity\nvars: {s: ^string}", "plain"},
		{"bad-storage", "storage: entity\nevents: {hit: {by: ^[int]}}", "plain"},
		{"bad-storage", "storage: entity\nnodes: {say: {fields: {text: string}}}\ntasks: [^say: hi]", "plain"},
		{"bad-storage", "storage: entity\nsubtrees: {s: {vars: {l: ^[1]}}}\n" + inState("link: s"), "plain"},
	} {
		m.check(t, false)
	}
}

func TestOneRunReportsEveryMistakeInOrder(t *testing.T) {
	_, problems := compileFiles(t, map[string]string{
		mainFile: `
storage: entity
vars: {n: 1}
states:
  A: {if: m > 1 and n + true > 2, tasks: [wiat: 1s], when_done: Bee}
  B: {link: sub/other.tree.yaml}
  C: {link: sub/other.tree.yaml, colour: red}
`,
		"sub/other.tree.yaml": "vars: {s: string}\nif: n > 1\nstates: {X: {link: ../main.tree.yaml}}",
	})
	var got []string
	for _, p := range problems {
		got = append(got, p.Pos.FileName()+" "+p.Code)
	}
	want := []string{
		"main.tree.yaml unknown-name", "main.tree.yaml type-mismatch", "main.tree.yaml unknown-node",
		"main.tree.yaml unknown-state", "main.tree.yaml unknown-key",
		"sub/other.tree.yaml bad-storage", "sub/other.tree.yaml unknown-name", "sub/other.tree.yaml link-cycle",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
