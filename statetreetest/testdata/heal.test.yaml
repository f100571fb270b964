tree: {schema: actor, tasks: [heal, idle]}
tests:
  - name: heals the supplied body
    steps:
      - expect: {vars: {actor.health: 15}}
  - name: set beats what was supplied
    set: {actor.health: 1}
    steps:
      - expect: {vars: {actor.health: 6}}
