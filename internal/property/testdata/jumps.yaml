# Many agents switch states in each step, and some Enters do more than go on.
states:
  Left:
    if: body.ammo > 0
    tasks: [gate: {by: 1}]
    cleanup: [set: {count: count + 1}]
    transitions: [{if: body.heat < 1, set: {level: body.dist}, to: Right}]
    states:
      Failing: {if: body.flag, tasks: [gate: {by: 2, upon: 1, deed: fails}], when_failure: Sending}
      Sending:
        tasks: [gate: {by: 3, upon: 2, deed: sends}, tally8: {}]
        transitions: [{event: b, to: Right}, {if: body.flag, to: Failing}]
  Right:
    enter: [instant: {id: 9, to: root}]
    tasks: [gate: {by: 4, upon: 3, deed: succeeds}, gate: {by: pace, upon: 127, deed: panics}, gate: {by: 6, upon: 4, deed: finishes}]
    transitions: [{if: body.wide < 2, to: Left}, {if: body.flag, to: Middle}]
  Middle:
    tasks: [gate: {by: 7, upon: -128, deed: panics}, tally16: {}]
    transitions: [{if: "true", to: Right}]
