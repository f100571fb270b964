tests:
  - name: each type has a zero, and a form in text
    tree:
      vars: {b: bool, i: int, f: float, d: duration, v: vec, t: tag, e: entity, s: string, m: {type: enum, of: [calm, alert]}, l: [int]}
      tasks: [log: "{b} {i} {f} {d} {v} <{t}> {e} <{s}> {m} {l}"]
    steps:
      - expect: {log: ["false 0 0 0s vec(0, 0, 0) <> none <> calm []"]}

  - name: each type takes a default
    tree:
      params:
        f: {type: float, default: 2}
        v: {type: vec, default: {x: 1, y: 2}}
        t: {type: tag, default: level.1}
        s: {type: string, default: "{raw}"}
        m: {type: enum, of: [calm, alert], default: alert}
        a: {type: list, of: duration, default: [1s, 2m]}
        b: {type: list of list of float, default: [[1], []]}
        c: {type: list of enum, of: [x, y], default: [y]}
      tasks: [log: "{f / 4} {v} {t} {s} {m} {a} {b} {c}"]
    steps:
      - expect: {log: ["0.5 vec(1, 2, 0) level.1 {raw} alert [1s, 2m0s] [[1], []] [y]"]}

  - name: placeholders hold any expression, and doubled braces are braces
    tree:
      vars: {n: 3}
      tasks: [log: "{{n}} is {n}, {if(n > 1, 'many}', 'one')} {n / 2}"]
    steps:
      - expect: {log: ["{n} is 3, many} 1.5"]}

  - name: what is assigned to a string is text, unless it starts as an expression
    tree:
      vars: {name: "Ann", a: string, b: string, c: string, d: string, e: string}
      tasks: [set: {a: hello there, b: name, c: "'name'", d: "hi {name}", e: name + '!'}]
    steps:
      - expect: {vars: {a: hello there, b: Ann, c: name, d: hi Ann, e: Ann!}}

  - name: assignments go in written order, and a list is copied
    tree:
      vars: {n: 1, a: [1], b: [float], at: vec}
      tasks: [set: {n: n + 1, a: [n, n * 2], b: a, at.y: n}, set: {a: []}]
    steps:
      - expect: {vars: {a: [], b: [2, 4], at: [0, 2]}}

  - name: an event has its parent's fields, its defaults, a tag and an origin
    tree:
      events: {hit: {amount: 1.5}, hit.fire: {by: string}}
      tasks: [send: {event: hit.fire.big, with: {by: torch}}]
      effects:
        - {event: hit, do: [log: "{event.tag} {event.amount} {event.origin}"]}
        - {event: hit.fire, do: [log: "{event.by}"]}
    steps:
      - {tick: 1, expect: {log: [hit.fire.big 1.5 none, torch]}}

  - name: a fault in a condition is no failure, and the scan does not move on
    tree:
      vars: {n: 1}
      states:
        A:
          tasks: [mock: a]
          exit: [log: exit]
          cleanup: [log: cleanup]
          transitions: [{if: 1 / n > 5, to: B}, {if: n == 0, to: B}]
        B: {enter: [log: b]}
    steps:
      - expect: {log: [a.enter]}
      - {set: {n: 0}, tick: 1, expect: {status: faulted, active: "", log: [a.exit, cleanup]}}

  - name: a fault in the first selection stops the evaluators
    tree: {vars: {l: [int]}, evaluators: [mock: e], states: {A: {if: "l[0] > 1"}, B: }}
    steps:
      - expect: {status: faulted, log: [e.start, e.tick, e.stop]}

  - name: a constant division by zero faults only when it is reached
    tree: {vars: {n: 0}, effects: [{event: go, set: {n: 1 % 0}}]}
    steps:
      - {tick: 1, expect: {status: running}}
      - {send: go, tick: 1, expect: {status: faulted}}

  - name: a fault in one cleanup row does not stop the other exits
    tree:
      vars: {n: 0}
      tasks: [mock: root]
      states: {A: {cleanup: [log: "{1 / n}"], transitions: [{event: go, to: B}]}, B: }
    steps:
      - {send: go, tick: 1, expect: {status: faulted, log: [root.enter, root.exit]}}

  - name: a text cannot grow without end
    tree: {vars: {s: "x"}, effects: [{if: true, set: {s: s + s}}]}
    steps:
      - {tick: 20, expect: {status: running}}
      - {tick: 1, expect: {status: faulted}}

  - name: a server reads its own values
    tree: &secrets
      vars: {loot: {type: int, default: 5, authority: server}}
      subtrees: {inner: {params: {p: 0}, if: p > 0}}
      states:
        Rich: {if: loot > 0}
        Whole: {if: [{any: [true, not loot > 0]}]}
        Passed: {link: {tree: inner, with: {p: loot}}}
        Blind:
    steps:
      - expect: {active: Rich}

  - name: for a client, a condition that names one is false as a whole
    tree: *secrets
    authority: client
    steps:
      - expect: {active: Blind}

  - name: a client's rows, waits and checks are blind too
    authority: client
    tree:
      vars: {seen: {default: true, authority: server}}
      tasks: [wait_until: seen]
      when_done: fail
      states:
        A: {behavior: {check: seen}, transitions: [{if: seen, to: fail}], when_failure: B}
        B:
    steps:
      - {tick: 2, expect: {status: running, active: B}}

  - name: warnings do not stop a run
    tree: {vars: {n: 1}, states: {A: {if: {test: false, force: true}, tasks: [succeed]}, B: }}
    warns: [unused, forced-condition, unhandled-result, unreachable-state]
    steps:
      - {tick: 1, expect: {status: running, active: A}}
