# The guard as one behavior tree. It does exactly what guard.tree.yaml does.
name: guard
schema: guard
storage: entity
vars:
  calm_since: 0s

behavior:
  reactive_selector:
    - while: {if: body.health <= 0, do: {rest: {leaf: 1}}}
    - while:
        if: body.dist < 10
        do:
          reactive_selector:
            - while: {if: body.health < 25, do: {walk: {leaf: 2, speed: -4}}}
            - while: {if: body.dist < 2, do: {strike: {leaf: 3}}}
            - walk: {leaf: 4, speed: 2}
    # A repeat would lose a cycle between two laps, so the clock says whose turn it is.
    - sequence:
        - set: {calm_since: now()}
        - branch:
            reactive: true
            if: (now() - calm_since) % 3s < 2s
            then: {walk: {leaf: 5, speed: 1}}
            else: {rest: {leaf: 6}}
