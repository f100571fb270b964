vars: {counter: 0}
behavior:
  sequence:
    - set: {counter: counter + 1}
    - log: count {counter}
