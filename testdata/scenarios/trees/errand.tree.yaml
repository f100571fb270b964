params: {laps: 1}
vars: {done: 0}
if: laps > 0
states:
  Count:
    behavior: {include: {tree: ./count.bt.yaml, with: {upto: laps}, share: {n: done}}}
    when_done: finish
