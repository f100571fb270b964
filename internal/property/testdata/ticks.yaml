# Several rows tick, and write to data of each size. No agent ever sleeps.
tasks: [{stepper: {stride: 3}, background: true}]
states:
  Small:
    if: body.flag
    tasks: [tally8: {upon: 4, deed: sends}, tally16: {by: pace, upon: -3, deed: fails}, tally24: {by: 3, upon: 127, deed: panics}]
    transitions: [{if: body.heat > 3, to: Large}]
    when_done: Large
  Large:
    tasks: [tally32: {by: pace + 1, upon: 3, deed: finishes}, tally48: {by: 5, upon: -128, deed: stops}, tally8: {by: body.tiny}]
    transitions: [{if: body.dist < -1.5, to: Small}]
