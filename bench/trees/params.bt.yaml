# The behavior tree with its thresholds in params.
name: guard
schema: guard
storage: entity
params: {sight: 10.0, reach: 2.0, flee_at: 25.0}

behavior:
  reactive_selector:
    - while: {if: body.health <= 0, do: {rest: {leaf: 1}}}
    - while:
        if: body.dist < sight
        do:
          reactive_selector:
            - while: {if: body.health < flee_at, do: {walk: {leaf: 2, speed: -4}}}
            - while: {if: body.dist < reach, do: {strike: {leaf: 3}}}
            - walk: {leaf: 4, speed: 2}
    # A retry starts its next lap in the next cycle, so the rest ends one frame early.
    - retry:
        selector:
          - timeout: {for: 2s, do: {walk: {leaf: 5, speed: 1}}}
          - timeout: {for: 980ms, do: {rest: {leaf: 6}}}
