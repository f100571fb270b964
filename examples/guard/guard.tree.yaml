# A guard, and the intruder that it has to deal with. In a game the host would
# write `dist` and send `damage`. Here the tree plays the intruder too.
name: guard
storage: entity

params:
  sight: 10.0
  courage: 35.0 # it flees below this much health
vars:
  health: 100.0
  dist: 24.0 # to the intruder
  wins: 0
events:
  damage: {amount: float}
  alarm:

any:
  - {if: health <= 0, priority: critical, to: Dead}
effects:
  - {event: damage, set: {health: health - event.amount}}

states:
  Combat:
    if: dist < sight
    enter: [log: "intruder {round(dist)}m away"]
    states:
      Flee:
        if: health < courage
        enter: [log: "down to {health} health, running"]
        effects:
          - {every: 500ms, set: {dist: dist + 4}}
        transitions:
          - {if: dist > 2 * sight, to: Recover}
      Chase:
        effects:
          - {every: 500ms, set: {dist: "max(dist - 3, 1)"}}
        transitions:
          - {if: dist < 2, to: Fight}
      Fight:
        repeat: true
        tasks:
          in_order:
            - log: swing
            - wait: {for: 900ms, jitter: 200ms}
            - send: {event: damage, with: {amount: 15 + floor(random() * 15)}}
        transitions:
          - {if: health < courage, to: Flee}
          - {every: 2s, if: chance(0.2), set: {wins: wins + 1, dist: 40}, do: [log: the intruder runs off], to: Peace}

  Peace:
    effects:
      - {every: 1s, set: {dist: dist - 1 - random() * 5}} # the intruder creeps closer
      - {event: alarm, set: {dist: sight / 2}} # somebody points the intruder out
    transitions:
      - {if: dist < sight, to: Combat}
    states:
      Patrol: {tasks: [wait: {for: 2s, jitter: 500ms}], when_done: Rest}
      Rest: {tasks: [wait: 1s], when_done: Patrol}

  Recover:
    effects:
      - {every: 500ms, set: {health: "min(health + 12, 100)"}}
    transitions:
      - {if: health >= 100, to: Peace}

  Dead: {manual: true, interruptible: false}
