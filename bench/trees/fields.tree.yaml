# The guard with its thresholds in its record.
name: guard
schema: guard
storage: entity

states:
  Dead:
    if: body.health <= 0
    tasks: [rest: {leaf: 1}]
    transitions:
      - {if: body.health > 0, to: root}

  Combat:
    if: body.dist < body.sight
    transitions:
      - {if: body.health <= 0 or body.dist >= body.sight, to: root}
    states:
      Flee:
        if: body.health < body.flee_at
        tasks: [walk: {leaf: 2, speed: -4}]
        transitions:
          - {if: body.health >= body.flee_at, to: root}
      Attack:
        if: body.dist < body.reach
        tasks: [strike: {leaf: 3}]
        transitions:
          - {if: body.health < body.flee_at or body.dist >= body.reach, to: root}
      Chase:
        tasks: [walk: {leaf: 4, speed: 2}]
        transitions:
          - {if: body.health < body.flee_at or body.dist < body.reach, to: root}

  Peace:
    transitions:
      - {if: body.health <= 0 or body.dist < body.sight, to: root}
    states:
      Patrol:
        tasks: [walk: {leaf: 5, speed: 1}]
        transitions:
          - {after: 2s, priority: low, to: Idle}
      Idle:
        tasks: [rest: {leaf: 6}]
        transitions:
          - {after: 1s, priority: low, to: Patrol}
