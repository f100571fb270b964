# Rows finish while their states go on, so that agents of one state differ in what they tick.
states:
  Outer:
    tasks: [{tally8: {upon: 1, deed: succeeds}, background: true}]
    states:
      Both:
        tasks: [tally16: {by: 2, upon: 2, deed: succeeds}, tally24: {by: 3, upon: 3, deed: succeeds}]
        transitions: [{if: body.heat > 1, to: Holding}]
      Holding:
        tasks: [tally8: {by: 4, upon: 0, deed: succeeds}]
        transitions: [{on: success, if: body.flag, to: Both}, {if: body.dist > 2, to: Both}]
