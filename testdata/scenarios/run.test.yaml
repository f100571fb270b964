tests:
  - name: Enter starts the tree, Tick updates it, Exit stops it, and its states are not on the path
    tree:
      subtrees: {side: {states: {X: {tasks: [mock: x], exit: [log: bye]}}}}
      states:
        A: {tasks: [run: side, mock: a], transitions: [{event: go, to: B}]}
        B:
    steps:
      - expect: {active: A, log: [x.enter, a.enter]}
      - {tick: 1, expect: {log: [x.tick, a.tick]}}
      - {send: go, tick: 1, expect: {active: B, log: [a.exit, x.exit, bye]}}

  - name: it finishes with its tree's result
    tree:
      subtrees:
        side:
          params: {wins: true}
          states: {X: {tasks: [wait: 200ms], transitions: [{on: done, if: wins, to: succeed}], when_done: fail}}
      states:
        A: {tasks: [run: side], when_success: B}
        B: {tasks: [run: {tree: side, with: {wins: false}}], when_failure: C}
        C:
    steps:
      - {tick: 1, expect: {active: A}}
      - {tick: 1, expect: {active: B}}
      - {tick: 2, expect: {active: C}}

  - name: a tree that cannot start fails the task in Enter
    tree:
      subtrees: {side: {if: false}}
      states: {A: {tasks: [run: side], when_failure: B}, B: }
    steps:
      - expect: {active: B}

  - name: it is offered the events that tasks can see
    tree:
      events: {hit: {n: int}}
      vars: {eat: false}
      subtrees: {side: {effects: [{event: hit, do: [log: "side {event.n}"]}]}}
      tasks: [run: side]
      transitions: [{event: hit, if: eat, to: stay}]
    steps:
      - {send: [{event: hit, with: {n: 1}}, {event: hit, with: {n: 2}}], tick: 1, expect: {log: [side 1, side 2]}}
      - {tick: 1, expect: {log: []}}
      - {set: {eat: true}, send: hit, tick: 1, expect: {log: []}}

  - name: its events go to the one queue
    tree:
      subtrees: {side: {effects: [{after: 100ms, do: [send: ping]}]}}
      states:
        A: {tasks: [run: side], transitions: [{event: ping, to: B}]}
        B:
    steps:
      - {tick: 1, expect: {active: A}}
      - {tick: 1, expect: {active: B}}

  - name: a push suspends its tasks and its timers
    tree:
      subtrees:
        side:
          states:
            X: {tasks: [mock: {name: x, hooks: true}], transitions: [{after: 300ms, to: Y}]}
            Y: {enter: [log: later]}
      states:
        A: {tasks: [run: side], transitions: [{event: go, push: B}]}
        B: {transitions: [{event: back, to: return}]}
    steps:
      - expect: {log: [x.enter]}
      - {send: go, tick: 10, expect: {active: B, log: [x.suspend]}}
      - {send: back, tick: 1, expect: {active: A, log: [x.resume, x.tick]}}
      - {tick: 1, expect: {log: [x.tick]}}
      - {tick: 1, expect: {log: [x.exit, later]}}

  - name: stopping the instance stops it, evaluators last
    tree:
      subtrees: {side: {evaluators: [mock: e], tasks: [mock: r], states: {X: {tasks: [mock: x], exit: [log: bye]}}}}
      tasks: [run: side]
    steps:
      - expect: {log: [e.start, e.tick, r.enter, x.enter]}
      - {stop: true, expect: {status: stopped, log: [x.exit, bye, r.exit, e.stop]}}

  - name: a fault in it ends the whole instance, with every Exit and no exit group
    tree:
      subtrees: {side: {states: {X: {tasks: [mock: {name: x, ticks: 1, result: panic}], exit: [log: bye]}}}}
      states: {A: {tasks: [mock: a, run: side], when_failure: B}, B: }
    steps:
      - expect: {log: [a.enter, x.enter]}
      - {tick: 1, expect: {status: faulted, active: "", log: [a.tick, x.tick, x.exit, a.exit]}}

  - name: two runs of one tree keep their own vars, and write the one that they share
    tree:
      vars: {total: 0}
      subtrees:
        side:
          params: {step: 0}
          vars: {own: 0, sum: 0}
          effects: [{if: true, set: {own: own + step, sum: sum + own}}]
      tasks:
        - run: {tree: side, with: {step: 1}, share: {sum: total}}
        - run: {tree: side, with: {step: 100}, share: {sum: total}}
    steps:
      - {tick: 2, expect: {vars: {total: 303}}}

  - name: its params follow their arguments, and a restart gives it fresh vars
    tree:
      vars: {pace: 1}
      subtrees:
        side: {params: {p: 0}, vars: {n: 0}, effects: [{if: true, set: {n: n + 1}, do: [log: "{p} {n}"]}]}
      states: {A: {tasks: [run: {tree: side, with: {p: pace * 2}}], transitions: [{event: go, to: A}]}}
    steps:
      - {tick: 1, expect: {log: [2 1]}}
      - {set: {pace: 2}, tick: 1, expect: {log: [4 2]}}
      - {send: go, tick: 1, expect: {log: [4 1]}}

  - name: a handoff inside it is latched while the outer path goes on
    tree:
      subtrees:
        side: {states: {X: {exit: [log: bye], transitions: [{event: go, to: Y}]}, Y: {enter: [log: hello]}}}
      tasks: [run: side]
      states: {A: {transitions: [{event: on, to: B}]}, B: }
    steps:
      - {send: go, tick: 1, expect: {log: []}}
      - {send: "on", tick: 1, expect: {active: B, log: [bye]}}
      - {tick: 1, expect: {log: [hello]}}

  - name: it runs a behavior tree file
    tree: {states: {A: {tasks: [run: trees/count.bt.yaml], when_success: B}, B: }}
    steps:
      - {tick: 2, expect: {active: B, log: [count 1, count 2]}}
