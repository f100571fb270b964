tree:
  schema: actor
  vars: {weight: 0}
  states:
    Alert: {if: sees()}
    Walk:
      tasks: [heal, call: {member: actor.weigh, result: weight}, {walk: weight / 40, as: way}]
      transitions: [{on: success, do: [log: "{way.left} left"], to: Rest}]
    Rest:
tests:
  - name: without stubs the nodes are real
    steps:
      - expect: {active: Rest, log: [2 left], vars: {actor.health: 5, weight: 80}}
  - name: a task
    stubs: {walk: {ticks: 2, outputs: {left: 1.5}}}
    steps:
      - {tick: 1, expect: {active: Walk, vars: {actor.health: 5}}}
      - {tick: 1, expect: {active: Rest, log: [1.5 left]}}
  - name: a task with a handle, and a method
    stubs: {heal: success, weigh: 120}
    steps:
      - {tick: 1, expect: {log: [3 left], vars: {actor.health: 0}}}
  - name: a condition
    stubs: {sees: true}
    steps:
      - expect: {active: Alert}
