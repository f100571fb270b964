tests:
  - name: an entity is given by its number
    tree:
      vars: {target: entity, seen: list of entity}
      events: {spot: {who: entity}}
      effects: [{event: spot, if: event.who in seen, set: {target: event.who}}]
    set: {seen: [4, 7]}
    steps:
      - {send: {event: spot, with: {who: 5}}, tick: 1, expect: {vars: {target: none}}}
      - {send: {event: spot, with: {who: 7}}, tick: 1, expect: {vars: {target: 7}}}
  - name: a number is no entity in an expression
    tree: {vars: {target: entity}, tasks: [set: {target: 7}]}
    refused: type-mismatch
  - name: the items of a list have a type of their own
    tree:
      vars: {moods: {type: list, of: {type: enum, of: [calm, angry]}, default: [angry]}}
      states: {Cross: {if: angry in moods}, Content: }
    steps:
      - expect: {active: Cross}
