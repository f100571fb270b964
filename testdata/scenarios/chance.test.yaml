# The bounds on counts are more than five standard deviations wide.
tests:
  - name: random selection is even, and passes over what cannot be selected
    seed: 7
    tree:
      vars: {a: 0, b: 0, c: 0}
      select: random
      transitions: [{every: 100ms, to: root}]
      effects: [{event: report, do: [log: "{abs(a - 1000) < 140} {abs(b - 1000) < 140} {abs(c - 1000) < 140}"]}]
      states:
        A: {enter: [set: {a: a + 1}]}
        Closed: {if: false, enter: [log: closed]}
        B: {enter: [set: {b: b + 1}]}
        Manual: {manual: true, enter: [log: manual]}
        C: {enter: [set: {c: c + 1}]}
    steps:
      - tick: 2998
      - {send: report, tick: 1, expect: {log: [true true true]}}

  - name: weighted selection follows score times weight, and never draws zero
    seed: 8
    tree:
      vars: {a: 0, b: 0}
      select: weighted
      transitions: [{every: 100ms, to: root}]
      effects: [{event: report, do: [log: "{abs(a - 1000) < 140} {a + b}"]}]
      states:
        Zero: {score: 0, weight: 9, enter: [log: zero]}
        A: {score: 5, enter: [set: {a: a + 1}]}
        Closed: {if: false, score: 1, weight: 100, enter: [log: closed]}
        B: {score: 0.5, weight: 6, enter: [set: {b: b + 1}]}
    steps:
      - tick: 3999
      - {send: report, tick: 1, expect: {log: [true 4000]}}

  - name: weighted selection fails when every utility is zero
    tree: {select: weighted, states: {A: {score: 0}, B: {score: -1}}}
    steps:
      - expect: {status: failed, active: ""}

  - name: random stays within 0 and 1, and chance follows its odds
    seed: 9
    tree:
      vars: {low: 1.0, high: 0.0, hits: 0, r: 0.0}
      effects:
        - if: true
          set:
            r: random()
            low: min(low, r)
            high: max(high, r)
        - {if: chance(0.25), set: {hits: hits + 1}}
        - {event: report, do: [log: "{low >= 0 and low < 0.01} {high < 1 and high > 0.99} {abs(hits - 1000) < 140}"]}
    steps:
      - tick: 3999
      - {send: report, tick: 1, expect: {log: [true true true]}}

  - name: a random selector tries each child once, in any order
    tree:
      vars: {a: 0, b: 0, tries: 0}
      behavior:
        sequence:
          - repeat:
              times: 400
              do:
                sequence:
                  - force_success: {random_selector: [{sequence: [set: {tries: tries + 1}, fail]}, {sequence: [set: {tries: tries + 10}, fail]}]}
                  - random_selector: [set: {a: a + 1}, set: {b: b + 1}]
          - log: "{a + b} {abs(a - 200) < 55}"
    steps:
      - {tick: 400, expect: {status: succeeded, log: [400 true], vars: {tries: 4400}}}

  - name: a wait with jitter lasts between its bounds, and not always the same
    dt: 10ms
    tree:
      vars: &spread {began: 0s, least: 1h, most: 0s}
      effects: &report
        - {event: report, do: [log: "{least >= 300ms and least < 400ms} {most <= 700ms and most > 600ms}"]}
      states:
        A:
          enter: &begin [set: {began: now()}]
          tasks: [wait: {for: 500ms, jitter: 200ms}]
          cleanup: &measure [set: {least: "min(least, now() - began)", most: "max(most, now() - began)"}]
          when_done: A
    steps: &spreads
      - tick: 10000
      - {send: report, tick: 1, expect: {log: [true true]}}

  - name: so does an after with jitter
    dt: 10ms
    tree:
      vars: *spread
      effects: *report
      states:
        A: {enter: *begin, cleanup: *measure, transitions: [{after: 500ms, jitter: 200ms, to: A}]}
    steps: *spreads

  - name: so does a delay with jitter, from the update that arms it
    dt: 10ms
    tree:
      vars: *spread
      effects: *report
      states:
        A: {enter: [set: {began: now() + 10ms}], cleanup: *measure, transitions: [{if: true, delay: 500ms, jitter: 200ms, to: A}]}
    steps: *spreads

  - name: the beats of an every with jitter stay between its bounds
    dt: 10ms
    tree:
      vars: *spread
      effects:
        - {every: 500ms, jitter: 200ms, set: {least: "min(least, now() - began)", most: "max(most, now() - began)", began: now()}}
        - {event: report, do: [log: "{least >= 290ms and least < 400ms} {most <= 710ms and most > 600ms}"]}
    steps: *spreads
