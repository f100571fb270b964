tree:
  nodes:
    walk: {fields: {speed: {type: float, role: input}, left: {type: float, role: output}}}
    sees: {kind: condition, fields: {range: 10.0}}
    fear: {kind: consideration}
    radar: {kind: evaluator, fields: {threats: {type: int, role: output}}}
  evaluators: [{radar: , as: scan}]
  states:
    Alert: {if: sees(range = 5) or scan.threats > 1 or fear() > 0.5}
    Walk:
      tasks: [{walk: 2, as: way}]
      transitions: [{on: success, do: [log: "{way.left} left"], to: Rest}]
      when_failure: Stuck
    Rest:
    Stuck:
tests:
  - name: without stubs a task succeeds on its first tick, and a function gives zero
    steps:
      - expect: {active: Walk}
      - {tick: 1, expect: {active: Rest, log: [0 left]}}
  - name: a stub gives a result
    stubs: {walk: failure}
    steps:
      - {tick: 1, expect: {active: Stuck}}
  - name: a stub gives ticks and outputs
    stubs: {walk: {ticks: 3, outputs: {left: 1.5}}}
    steps:
      - {tick: 2, expect: {active: Walk}}
      - {tick: 1, expect: {active: Rest, log: [1.5 left]}}
  - name: a stub can run for ever
    stubs: {walk: running}
    steps:
      - {tick: 50, expect: {active: Walk}}
  - name: a stub can panic
    stubs: {walk: panic}
    steps:
      - {tick: 1, expect: {status: faulted}}
  - name: a stub for a condition
    stubs: {sees: true}
    steps:
      - expect: {active: Alert}
  - name: a stub for a consideration
    stubs: {fear: 0.75}
    steps:
      - expect: {active: Alert}
  - name: a stub for an evaluator is seen by the first selection
    stubs: {radar: {outputs: {threats: 2}}}
    steps:
      - expect: {active: Alert}
  - name: a stub for no node is refused
    stubs: {wlak: success}
    refused: unknown-node
  - name: an input must be bound
    tree: {nodes: {walk: {fields: {speed: {type: float, role: input}}}}, tasks: [walk]}
    refused: unbound-input
  - name: a declared composite runs its children in turn
    tree: {nodes: {each: {kind: composite}}, behavior: {each: [log: a, wait: 100ms, log: b]}}
    steps:
      - {tick: 1, expect: {log: [a]}}
      - {tick: 1, expect: {status: succeeded, log: [b]}}
