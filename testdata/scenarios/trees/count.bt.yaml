params: {upto: 2}
vars: {n: 0}
behavior:
  repeat:
    times: upto
    do: {include: {tree: parts/step.bt.yaml, share: {counter: n}}}
