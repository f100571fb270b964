# One row ticks behind guards, and its success leads straight to a jump.
states:
  Bound:
    if: body.flag
    tasks: [tally16: {by: body.tiny, upon: 1, deed: succeeds}]
    transitions: [{if: not (body.heat <= 3 or body.ammo < 0), to: Constant}]
    when_success: Constant
  Constant:
    tasks: [tally8: {upon: 2, deed: finishes}]
    transitions: [{if: body.dist > reach and body.tiny == 0, to: Named}, {if: body.ammo == -3 or body.hits == 4, to: Bound}]
    when_success: Named
  Named:
    tasks: [{tally8: {upon: 0, deed: succeeds}, as: tally}]
    transitions: [{if: tally.count > 1, to: Bound}]
    when_success: Constant
