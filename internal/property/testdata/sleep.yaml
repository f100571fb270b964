# Agents sleep on their variables and on what is announced, but not on a service or the clock.
states:
  Dozing:
    if: body.flag
    tasks: [gate: {by: 1}]
    transitions: [{if: body.heat > 1 or pace == 0, to: Watching}, {after: 700ms, to: Counting}]
  Watching:
    tasks: [gate: {by: 2}]
    transitions: [{if: sky.night and body.ammo > 0, to: Counting}]
  Counting:
    tasks: [gate: {by: 3}]
    transitions: [{if: now() % 400ms < 100ms, to: Restless}]
  Restless:
    tasks: [gate: {by: 4}]
    transitions: [{if: body.tiny > 1, to: Watching}, {if: body.flag, to: Dozing}]
