# The guard with rows that read an evaluator's outputs.
name: guard
schema: guard
storage: entity
params: {sight: 10.0, reach: 2.0, flee_at: 25.0}
evaluators:
  - {perceive: {}, as: seen}

states:
  Dead:
    if: seen.health <= 0
    tasks: [rest: {leaf: 1}]
    transitions:
      - {if: seen.health > 0, to: root}

  Combat:
    if: seen.dist < sight
    transitions:
      - {if: seen.health <= 0 or seen.dist >= sight, to: root}
    states:
      Flee:
        if: seen.health < flee_at
        tasks: [walk: {leaf: 2, speed: -4}]
        transitions:
          - {if: seen.health >= flee_at, to: root}
      Attack:
        if: seen.dist < reach
        tasks: [strike: {leaf: 3}]
        transitions:
          - {if: seen.health < flee_at or seen.dist >= reach, to: root}
      Chase:
        tasks: [walk: {leaf: 4, speed: 2}]
        transitions:
          - {if: seen.health < flee_at or seen.dist < reach, to: root}

  Peace:
    transitions:
      - {if: seen.health <= 0 or seen.dist < sight, to: root}
    states:
      Patrol:
        tasks: [walk: {leaf: 5, speed: 1}]
        transitions:
          - {after: 2s, priority: low, to: Idle}
      Idle:
        tasks: [rest: {leaf: 6}]
        transitions:
          - {after: 1s, priority: low, to: Patrol}
