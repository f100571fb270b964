# Batches that write to their data, finish, panic, and stop early or do nothing.
states:
  Doomed: {if: body.tiny == -128, tasks: [bomb]}
  Small:
    if: body.flag
    tasks: [batched_tally8: {upon: 4, deed: succeeds}, batched_tally16: {by: pace, upon: -3, deed: fails}, batched_tally24: {upon: 127, deed: panics}]
    when_done: Large
  Large:
    complete: any
    tasks: [batched_tally32: {by: 2, upon: 3, deed: sends}, batched_tally48: {by: body.tiny}, shirker: {by: pace}, countdown: {left: 5}]
    when_done: Small
