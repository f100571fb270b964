tests:
  - name: a broadcast in step 4 is heard by a row in the next update
    tree:
      delegates: [ready]
      states:
        A:
          tasks: {in_order: [wait: 100ms, broadcast: ready, idle]}
          transitions: [{delegate: ready, to: B}]
        B:
    steps:
      - {tick: 2, expect: {active: A}}
      - {tick: 1, expect: {active: B}}

  - name: a broadcast finishes a listener
    tree:
      delegates: [ready, other]
      effects:
        - {event: wrong, do: [broadcast: other]}
        - {event: go, do: [broadcast: ready]}
      states:
        A: {tasks: [listen: ready], when_success: B}
        B:
    steps:
      - {send: wrong, tick: 2, expect: {active: A}}
      - {send: go, tick: 1, expect: {active: B}}

  - name: a listener does not hear what was broadcast before it was entered
    tree:
      delegates: [ready]
      states:
        A: {tasks: [broadcast: ready, listen: ready], when_done: B}
        B:
    steps:
      - {tick: 3, expect: {active: A}}

  - name: a listener that was exited hears nothing
    tree:
      delegates: [ready]
      states:
        A: {tasks: [listen: ready], when_done: C, transitions: [{event: go, to: B}]}
        B: {tasks: [broadcast: ready, idle], when_done: C}
        C:
    steps:
      - {send: go, tick: 3, expect: {active: B}}

  - name: an effect runs once for a broadcast, and a row sees it too
    tree:
      delegates: [ready]
      effects: [{delegate: ready, do: [log: heard]}]
      states:
        A: {enter: [broadcast: ready], transitions: [{delegate: ready, to: B}]}
        B:
    steps:
      - expect: {active: A, log: []}
      - {tick: 1, expect: {active: B, log: [heard]}}
      - {tick: 2, expect: {log: []}}

  - name: a broadcast lapses after the scan that it waited for
    tree:
      delegates: [ready]
      vars: {open: false}
      states:
        A: {enter: [broadcast: ready], transitions: [{delegate: ready, if: open, to: B}]}
        B:
    steps:
      - {tick: 1, expect: {active: A}}
      - {set: {open: true}, tick: 2, expect: {active: A}}

  - name: a broadcast waits through a latched handoff
    tree:
      delegates: [ready]
      states:
        A: {exit: [broadcast: ready], transitions: [{event: go, to: B}]}
        B: {transitions: [{delegate: ready, to: C}]}
        C:
    steps:
      - {send: go, tick: 2, expect: {active: A}}
      - {tick: 1, expect: {active: C}}

  - name: a subtree broadcasts its file's delegate
    tree:
      delegates: [ready]
      subtrees: {inner: {states: {X: {enter: [broadcast: ready]}}}}
      states:
        A: {link: inner, transitions: [{delegate: ready, to: B}]}
        B:
    steps:
      - {tick: 1, expect: {active: B}}
