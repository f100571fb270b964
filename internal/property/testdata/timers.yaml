# Many agents have timers that are due in the same step.
states:
  Waiting:
    if: body.tiny > -2
    tasks: [{gate: {by: 1}, background: true}, wait: patience]
    effects: [{every: 100ms, set: {count: count + 1}}]
    when_done: Beating
  Beating:
    tasks: [tally8: {}]
    transitions:
      - {every: 100ms, if: body.heat > 1, to: Cooling}
      - {after: 300ms, to: Armed}
  Armed:
    transitions:
      - {if: body.flag, delay: 150ms, to: Waiting}
      - {after: 200ms, jitter: 100ms, if: body.ammo > 0, to: Cooling}
  Cooling:
    cooldown: 400ms
    tasks: [gate: {by: 2}]
    transitions: [{after: 50ms, to: Beating}]
