# The two newest loans would do, but one slightly older loan of two GPUs has less work in it.
pools: [{name: main, lending: open, nodes: [{name: n, gpus: 8}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 4}}]}
  - {name: b, budgets: [{pool: main, min: {gpus: 4}}]}
workloads:
  - {id: own, group: b, at: 0, gpus: 4, duration: 1000}
  - {id: old, group: b, at: 1, gpus: 1, duration: 1000}
  - {id: pair, group: b, at: 60, gpus: 2, duration: 1000}
  - {id: new, group: b, at: 70, gpus: 1, duration: 1000}
  - {id: owner, group: a, at: 100, gpus: 2, duration: 100}
expect: {notices: {pair: [100]}, evictions: 1}
