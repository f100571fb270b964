tree:
  vars: {pace: 3}
  subtrees:
    walk: {params: {speed: 1}, states: {Walk: {enter: [log: "walk {speed}"]}}}
  transitions: [{event: again, to: Move}]
  states:
    Move: {link: {tree: walk, with: {speed: pace}, slot: gait.land}, when_success: Rest}
    Rest:
tests:
  - name: an override applies when its state is next entered, and so does its removal
    steps:
      - expect: {active: Move/Walk, log: [walk 3]}
      - override: {gait.land: {params: {speed: 1}, states: {Run: {enter: [log: "run {speed}"]}}}}
        tick: 1
        expect: {active: Move/Walk, log: []}
      - {send: again, tick: 1, expect: {active: Move/Run, log: [run 3]}}
      - {override: {gait.land: null}, tick: 1, expect: {active: Move/Run}}
      - {send: again, tick: 1, expect: {active: Move/Walk, log: [walk 3]}}

  - name: a second override replaces the first, whose tasks are exited
    steps:
      - {override: {gait.land: {params: {speed: 1}, states: {Run: {tasks: [mock: run]}}}}, send: again, tick: 1}
      - expect: {log: [walk 3, run.enter, run.tick]}
      - override: {gait.land: {params: {speed: 1}, states: {Hop: {exit: [log: land]}}}}
        tick: 1
        expect: {active: Move/Run, log: [run.tick]}
      - {send: again, tick: 1, expect: {active: Move/Hop, log: [run.exit]}}
      - {send: again, tick: 2, expect: {log: [land]}}

  - name: an override's result finishes the linking state
    steps:
      - override: {gait.land: {params: {speed: 1}, states: {Hop: {tasks: [wait: 100ms], when_done: succeed}}}}
        send: again
        tick: 2
        expect: {active: Rest}

  - name: an override's root condition is part of selecting the state
    steps:
      - override: {gait.land: {params: {speed: 1}, if: speed > 5, states: {Run: }}}
        send: again
        tick: 1
        expect: {active: Move/Walk}
      - {set: {pace: 6}, send: again, tick: 1, expect: {active: Move/Run}}

  - name: one override fills every slot with exactly its tag
    tree:
      subtrees: {own: {states: {Own: }}}
      states:
        Start: {transitions: [{event: go, to: next}]}
        A: {link: {tree: own, slot: gait}, transitions: [{event: go, to: next}]}
        B: {link: {tree: own, slot: gait.land}, transitions: [{event: go, to: next}]}
        C: {link: {tree: own, slot: gait}}
    steps:
      - {override: {gait: {states: {New: }}}, send: go, tick: 1, expect: {active: A/New}}
      - {send: go, tick: 1, expect: {active: B/Own}}
      - {send: go, tick: 1, expect: {active: C/New}}

  - name: an override keeps the timers, texts and queued events of a running instance
    tree:
      vars: {word: "old", got: 0}
      events: {hit: {n: int}}
      subtrees: {own: {states: {Own: }}}
      effects: [{event: hit, set: {got: event.n}}]
      states:
        A: {enter: [set: {word: new}, send: {event: hit, with: {n: 4}}], tasks: [wait: 200ms], when_done: B}
        B: {link: {tree: own, slot: gait}}
    steps:
      - override: {gait: {vars: {name: "hop"}, states: {Hop: {enter: [log: "{name}"]}}}}
        tick: 1
        expect: {active: A, vars: {word: new, got: 4}}
      - {tick: 1, expect: {active: B/Hop, log: [hop]}}
