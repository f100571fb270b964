# The guard with a second task that ticks in every state.
name: guard
schema: guard
storage: entity
params: {sight: 10.0, reach: 2.0, flee_at: 25.0}

tasks: [breathe]

states:
  Dead:
    if: body.health <= 0
    tasks: [rest: {leaf: 1}]
    transitions:
      - {if: body.health > 0, to: root}

  Combat:
    if: body.dist < sight
    transitions:
      - {if: body.health <= 0 or body.dist >= sight, to: root}
    states:
      Flee:
        if: body.health < flee_at
        tasks: [walk: {leaf: 2, speed: -4}]
        transitions:
          - {if: body.health >= flee_at, to: root}
      Attack:
        if: body.dist < reach
        tasks: [strike: {leaf: 3}]
        transitions:
          - {if: body.health < flee_at or body.dist >= reach, to: root}
      Chase:
        tasks: [walk: {leaf: 4, speed: 2}]
        transitions:
          - {if: body.health < flee_at or body.dist < reach, to: root}

  Peace:
    transitions:
      - {if: body.health <= 0 or body.dist < sight, to: root}
    states:
      Patrol:
        tasks: [walk: {leaf: 5, speed: 1}]
        transitions:
          - {after: 2s, priority: low, to: Idle}
      Idle:
        tasks: [rest: {leaf: 6}]
        transitions:
          - {after: 1s, priority: low, to: Patrol}
