# Corners that random trees have found.
tests:
  - name: a run task starts in memory that a sibling state has used
    tree:
      subtrees: {side: {states: {X: {tasks: [mock: x]}}}}
      states:
        A: {tasks: [wait: 1234ms, wait: 2345ms], transitions: [{event: go, to: B}]}
        B: {tasks: [run: side]}
    steps:
      - {send: go, tick: 1, expect: {status: running, active: B, log: [x.enter, x.tick]}}
