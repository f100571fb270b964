# The behaviors of many sleeping agents end by a timer in the same step, and lead to a state that ticks.
states:
  Resting:
    behavior: {delay: {for: 200ms, do: {check: body.flag}}}
    when_done: Working
  Working:
    tasks: [tally8: {upon: 1, deed: succeeds}]
    when_done: Resting
