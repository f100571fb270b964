# The guard with its conditions written in Go.
name: guard
schema: guard
storage: entity
params: {sight: 10.0, reach: 2.0, flee_at: 25.0}

states:
  Dead:
    if: not alive()
    tasks: [rest: {leaf: 1}]
    transitions:
      - {if: alive(), to: root}

  Combat:
    if: near(sight)
    transitions:
      - {if: not alive() or not near(sight), to: root}
    states:
      Flee:
        if: hurt(flee_at)
        tasks: [walk: {leaf: 2, speed: -4}]
        transitions:
          - {if: not hurt(flee_at), to: root}
      Attack:
        if: near(reach)
        tasks: [strike: {leaf: 3}]
        transitions:
          - {if: hurt(flee_at) or not near(reach), to: root}
      Chase:
        tasks: [walk: {leaf: 4, speed: 2}]
        transitions:
          - {if: hurt(flee_at) or near(reach), to: root}

  Peace:
    transitions:
      - {if: not alive() or near(sight), to: root}
    states:
      Patrol:
        tasks: [walk: {leaf: 5, speed: 1}]
        transitions:
          - {after: 2s, priority: low, to: Idle}
      Idle:
        tasks: [rest: {leaf: 6}]
        transitions:
          - {after: 1s, priority: low, to: Patrol}
