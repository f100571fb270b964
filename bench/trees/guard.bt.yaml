# The guard as one behavior tree. It does exactly what guard.tree.yaml does.
name: guard
schema: guard
storage: entity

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
    # A retry starts its next lap in the next cycle, so the rest ends one frame early.
    - retry:
        selector:
          - timeout: {for: 2s, do: {walk: {leaf: 5, speed: 1}}}
          - timeout: {for: 980ms, do: {rest: {leaf: 6}}}
