tests:
  - name: move goes in a straight line, and stops on its goal
    dt: 1s
    tree:
      vars: {at: vec}
      states: {A: {tasks: [move: {position: at, to: [3, 4], speed: 2}], when_success: B}, B: }
    steps:
      - expect: {vars: {at: [0, 0]}}
      - {tick: 1, expect: {vars: {at: [1.2, 1.6]}}}
      - {tick: 1, expect: {active: A}}
      - {tick: 1, expect: {active: B, vars: {at: [3, 4]}}}

  - name: move follows a goal that changes, and is done within its reach
    dt: 1s
    tree:
      vars: {at: vec, goal: vec, pace: 1.0}
      states: {A: {tasks: [move: {position: at, to: goal, speed: pace, within: 1}], when_success: B}, B: }
    set: {goal: [10, 0]}
    steps:
      - {tick: 1, expect: {vars: {at: [1, 0]}}}
      - {set: {goal: [1, 0, 5], pace: 2}, tick: 1, expect: {active: A, vars: {at: [1, 0, 2]}}}
      - {tick: 1, expect: {active: B, vars: {at: [1, 0, 4]}}}

  - name: send fails when the queue is full
    tree:
      max_events: 2
      effects: [{event: e, do: [log: "{event.tag}"]}]
      states: {A: {tasks: [send: e.a, send: e.b, send: e.c], when_failure: B}, B: }
    steps:
      - expect: {active: B}
      - {tick: 1, expect: {log: [e.a, e.b]}}

  - name: the host's events beyond the limit are refused, and the queue empties again
    tree: {max_events: 2, effects: [{event: e, do: [log: "{event.tag}"]}]}
    steps:
      - {send: [e.a, e.b, e.c], tick: 1, expect: {log: [e.a, e.b]}}
      - {send: [e.d, e.e], tick: 1, expect: {log: [e.d, e.e]}}

  - name: an emit that finds the queue full is dropped
    tree:
      max_events: 1
      effects: [{event: e, do: [log: "{event.tag}"]}]
      states: {A: {tasks: [send: e.sent], emit: {success: e.emitted}}}
    steps:
      - {tick: 2, expect: {status: running, log: [e.sent]}}

  - name: an evaluator with every is ticked at the start, and then on its beat
    tree: {evaluators: [{mock: slow, every: 250ms, as: slow}], states: {A: {transitions: [{if: slow.count == 3, to: B}]}, B: }}
    steps:
      - expect: {log: [slow.start, slow.tick]}
      - {tick: 2, expect: {log: []}}
      - {tick: 1, expect: {active: A, log: [slow.tick]}}
      - {tick: 2, expect: {active: B, log: [slow.tick]}}
      - {dt: 2s, tick: 1, expect: {log: [slow.tick]}}
      - {stop: true, expect: {log: [slow.stop]}}

  - name: after is evaluated once, when its state is entered
    tree:
      vars: {d: 200ms}
      states: {A: {transitions: [{after: d, to: B}]}, B: }
    steps:
      - {set: {d: 1h}, tick: 2, expect: {active: B}}

  - name: every is evaluated again at each beat
    tree:
      vars: {d: 100ms}
      effects: [{every: d, do: [log: "{now()}"]}]
    steps:
      - {set: {d: 300ms}, tick: 7, expect: {log: [100ms, 400ms, 700ms]}}
