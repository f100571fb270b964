# A tree as a game would write it. Each sentry has its own sight. The game sends `hit` and `noise`.
name: sentry
schema: sentry
storage: entity
params: {sight: 12.0, reach: 1.5, leash: 5.0, pace: 1.5, flee_at: 30.0}
vars: {spot: vec}
events:
  hit: {force: float}
  noise: {at: vec}
evaluators:
  - {watch: {}, as: threat}

any:
  - {if: unit.health <= 0, priority: critical, to: Dead}
  - {event: hit, if: event.force > 5, priority: high, to: Stunned}

subtrees:
  sword:
    states:
      Windup: {enter: [play: 4], tasks: [wait: 500ms], when_done: Swing}
      Swing: {enter: [play: 5], tasks: [{slash: {}, background: true}, wait: 300ms], when_done: Windup}

states:
  Dead:
    if: unit.health <= 0
    interruptible: false
    enter: [play: 1]
    transitions:
      - {if: unit.health > 0, to: root}

  Stunned:
    manual: true
    enter: [play: 2]
    tasks: [wait: 500ms]
    when_done: root

  Combat:
    if: threat.dist < sight and can_see()
    transitions:
      - {if: threat.dist > sight * 1.25 or not can_see(), set: {spot: unit.foe}, to: Search}
    states:
      Flee:
        if: wounded(flee_at)
        enter: [play: 3]
        tasks: [walk_to: {target: unit.position * 2 - unit.foe, speed: pace * 3, within: 0}]
        transitions:
          - {if: not wounded(flee_at), to: Chase}
      Melee:
        if: threat.dist < reach
        link: sword
        transitions:
          - {if: wounded(flee_at), to: Flee}
          - {if: threat.dist > reach * 2, to: Chase}
      Chase:
        enter: [play: 6]
        tasks: [walk_to: {target: unit.foe, speed: pace * 2}]
        transitions:
          - {if: wounded(flee_at), to: Flee}
          - {if: threat.dist < reach, to: Melee}

  Search:
    manual: true
    transitions:
      - {if: threat.dist < sight and can_see(), to: Combat}
    states:
      Approach:
        enter: [play: 7]
        tasks: [walk_to: {target: spot, speed: pace}]
        transitions:
          - {after: 1500ms, to: Look}
        when_done: Look
      Look: {enter: [play: 8], tasks: [wait: 1s], when_done: Peace}

  Peace:
    transitions:
      - {if: threat.dist < sight and can_see(), to: Combat}
      - {event: noise, if: "distance(unit.position, event.at) < sight * 2", priority: high, set: {spot: event.at}, to: Search}
    states:
      Return:
        if: distance(unit.position, unit.home) > leash
        enter: [play: 9]
        tasks: [walk_to: {target: unit.home, speed: pace * 2, within: 1}]
        when_done: Idle
      Patrol:
        enter: [play: 10]
        tasks: [walk_to: {target: "unit.home + vec(0, 20)", speed: pace}]
        transitions:
          - {if: "distance(unit.position, unit.home) > leash", to: Return}
          - {after: 2s, to: Idle}
      Idle: {enter: [play: 11], tasks: [wait: 1s], when_done: Patrol}
