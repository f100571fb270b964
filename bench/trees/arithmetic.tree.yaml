# The guard with arithmetic and functions in its conditions.
name: guard
schema: guard
storage: entity
params: {sight: 10.0, reach: 2.0, max_health: 100.0}

states:
  Dead:
    if: body.health <= 0
    tasks: [rest: {leaf: 1}]
    transitions:
      - {if: body.health > 0, to: root}

  Combat:
    if: body.dist / sight < 1
    transitions:
      - {if: "min(body.health, sight - body.dist) <= 0", to: root}
    states:
      Flee:
        if: body.health / max_health < 0.25
        tasks: [walk: {leaf: 2, speed: -4}]
        transitions:
          - {if: body.health * 4 >= max_health, to: root}
      Attack:
        if: abs(body.dist) < reach
        tasks: [strike: {leaf: 3}]
        transitions:
          - {if: body.health / max_health < 0.25 or body.dist * body.dist >= reach * reach, to: root}
      Chase:
        tasks: [walk: {leaf: 4, speed: 2}]
        transitions:
          - {if: body.health / max_health < 0.25 or abs(body.dist) < reach, to: root}

  Peace:
    transitions:
      - {if: body.health <= 0 or body.dist / sight < 1, to: root}
    states:
      Patrol:
        tasks: [walk: {leaf: 5, speed: 1}]
        transitions:
          - {after: 2s, priority: low, to: Idle}
      Idle:
        tasks: [rest: {leaf: 6}]
        transitions:
          - {after: 1s, priority: low, to: Patrol}
