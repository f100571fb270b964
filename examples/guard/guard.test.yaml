tree: guard.tree.yaml
tests:
  - name: patrols while the intruder is far off
    steps:
      - expect: {active: Peace/Patrol, log: []}

  - name: chases an intruder that it sees, then fights
    steps:
      - set: {dist: 4}
        tick: 1
        expect: {active: Combat/Chase, log: [intruder 4m away]}
      - tick: 5
        expect: {active: Combat/Fight, log: [swing], vars: {dist: 1}}

  - name: answers an alarm
    steps:
      - send: alarm
        tick: 1
        expect: {active: Combat/Chase}

  - name: flees when badly hurt, and recovers
    set: {dist: 1}
    steps:
      - tick: 1
        expect: {active: Combat/Fight}
      - send: {event: damage, with: {amount: 80}}
        tick: 1
        expect: {active: Combat/Flee, vars: {health: 20}}
      - tick: 25
        expect: {active: Recover}
      - tick: 35
        expect: {active: Peace/Patrol, vars: {health: 100}}

  - name: a braver guard stands its ground
    params: {courage: 10}
    set: {dist: 1}
    steps:
      - send: {event: damage, with: {amount: 80}}
        tick: 2
        expect: {active: Combat/Fight, vars: {health: 20}}

  - name: dies in any state
    steps:
      - send: {event: damage, with: {amount: 100}}
        tick: 2
        expect: {active: Dead, status: running}

  - name: has no warnings
    warns: []
