# These need the methods that call_test.go registers, so the name keeps the other runners away.
tests:
  - name: call passes its arguments by name, and stores the result
    tree:
      schema: shop
      vars: {left: 0}
      states:
        A: {tasks: [call: {member: purse.pay, args: {amount: 3}, result: left}], when_success: B}
        B:
    set: {purse.coins: 10}
    steps:
      - expect: {active: B, vars: {left: 7, purse.coins: 7}}

  - name: arguments may go by position, and are evaluated at each call
    tree:
      schema: shop
      vars: {price: 1}
      effects: [{event: buy, do: [call: {member: purse.pay, args: [price * 2]}]}]
    set: {purse.coins: 10}
    steps:
      - {send: buy, tick: 1, expect: {vars: {purse.coins: 8}}}
      - {set: {price: 3}, send: buy, tick: 1, expect: {vars: {purse.coins: 2}}}

  - name: a method that answers with a status gives the task its result
    tree:
      schema: shop
      states:
        Check: {tasks: [call: {member: purse.afford, args: 5}], when_success: Buy, when_failure: Beg}
        Buy:
        Beg: {transitions: [{event: again, to: Check}]}
    steps:
      - expect: {active: Beg}
      - {set: {purse.coins: 5}, send: again, tick: 1, expect: {active: Buy}}

  - name: a misspelt method
    tree: {schema: shop, tasks: [call: {member: purse.pya, args: 1}]}
    refused: unknown-name
  - name: an argument that is left out
    tree: {schema: shop, tasks: [call: purse.pay]}
    refused: unbound-input
  - name: a result of the wrong type
    tree: {schema: shop, vars: {paid: false}, tasks: [call: {member: purse.pay, args: 1, result: paid}]}
    refused: type-mismatch
