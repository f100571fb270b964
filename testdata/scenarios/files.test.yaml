tests:
  - name: a behavior tree file ends with its node's result
    tree: trees/count.bt.yaml
    params: {upto: 3}
    warns: []
    steps:
      - expect: {status: running, active: "", log: []}
      - {tick: 2, expect: {status: running, log: [count 1, count 2]}}
      - {tick: 1, expect: {status: succeeded, vars: {n: 3}}}

  - name: a state's behavior is a path, and starts afresh with the state
    tree: {states: {A: {behavior: trees/count.bt.yaml, when_success: A}}}
    steps:
      - {tick: 4, expect: {log: [count 1, count 2, count 1, count 2]}}

  - name: paths are relative to their own file, and with and share reach through three of them
    tree:
      vars: {total: 10}
      states:
        A: {link: {tree: trees/errand.tree.yaml, with: {laps: 2}, share: {done: total}}, when_success: B}
        B:
    steps:
      - expect: {active: A/Count}
      - {tick: 2, expect: {active: B, log: [count 11, count 12], vars: {total: 12}}}

  - name: a linked file's condition reads the link's arguments
    tree:
      states:
        A: {link: {tree: trees/errand.tree.yaml, with: {laps: 0}}}
        B: {link: trees/errand.tree.yaml}
    steps:
      - expect: {active: B/Count}

  - name: a linked behavior tree file finishes its state
    tree: {states: {A: {link: trees/count.bt.yaml, when_success: B}, B: }}
    steps:
      - {tick: 2, expect: {active: B}}

  - name: two includes of one file have their own vars
    tree: {behavior: {parallel: [include: trees/count.bt.yaml, include: {tree: trees/count.bt.yaml, with: {n: 5}}]}}
    steps:
      - {tick: 2, expect: {status: succeeded, log: [count 1, count 6, count 2, count 7]}}

  - name: an included tree's params follow their arguments
    tree:
      vars: {x: 1}
      subtrees: {say: {params: {p: 0}, behavior: {repeat: {do: {log: "{p}"}}}}}
      behavior: {include: {tree: say, with: {p: x * 2}}}
    steps:
      - {tick: 1, expect: {log: ["2"]}}
      - {set: {x: 2}, tick: 1, expect: {log: ["4"]}}

  - name: a subtree sees the file's names, and its own hide them
    tree:
      vars: {a: 1, b: 2}
      evaluators: [{mock: e, as: e}]
      subtrees:
        outer:
          vars: {b: 20}
          subtrees: {inner: {states: {Y: {enter: [set: {a: a + b + e.count, b: 0}]}}}}
          states: {X: {link: inner}}
      states: {A: {link: outer}}
    steps:
      - expect: {active: A/X/Y, vars: {a: 22, b: 2}}

  - name: a part of a vec can be shared
    tree:
      vars: {at: vec}
      subtrees: {lift: {vars: {height: 0.0}, states: {X: {enter: [set: {height: 3}]}}}}
      states: {A: {link: {tree: lift, share: {height: at.z}}}}
    steps:
      - expect: {vars: {at: [0, 0, 3]}}

  - name: texts and lists of a linked tree are fresh at each start
    tree:
      subtrees:
        inner:
          vars: {word: "a", list: [1]}
          states: {X: {enter: [log: "{word} {list}", set: {word: word + 'b', list: [2, 3]}]}}
      states: {A: {link: inner, transitions: [{event: go, to: A}]}}
    steps:
      - {send: go, tick: 1, expect: {log: ["a [1]", "a [1]"]}}
