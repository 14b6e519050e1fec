# Each single GPU is cheaper to evict than the gang, but the twelve that it would take are not.
pools: [{name: main, lending: open, nodes: [{name: n, count: 3, gpus: 8}]}]
groups: [{name: a, budgets: [{pool: main, min: {gpus: 24}}]}, {name: b}]
workloads:
  - {id: single, count: 12, group: b, at: 0, gpus: 1, duration: 1000}
  - {id: gang, group: b, at: 50, workers: 12, gpus: 1, duration: 1000}
  - {id: owner, group: a, at: 100, workers: 12, gpus: 1, duration: 100}
expect: {notices: {gang: [100]}, evictions: 1}
