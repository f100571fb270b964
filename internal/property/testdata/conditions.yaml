# The game's conditions are asked as often as by the general rules, and an evaluator's outputs are fresh.
evaluators: [{gauge: {by: pace, upon: -128, deed: panics}, as: gauge}, {gauge: {by: 7}, as: slow, every: 200ms}]
states:
  First:
    tasks: [stepper: {stride: 1}]
    transitions:
      - {if: "(asked(2, upon = 127, deed = panics) or gauge.heat > 1) and asked(pace)", to: Second}
      - {if: body.tiny != 0 and 4 / (body.tiny + 3) > 3 and not asked(body.tiny), to: Second}
  Second:
    tasks: [wait_until: asked(3) or slow.heat > gauge.heat]
    transitions: [{if: not (gauge.ticks % 3 != 0 and asked(-2)), to: First}]
    when_done: First
