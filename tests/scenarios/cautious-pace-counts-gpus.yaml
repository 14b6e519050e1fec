# A victim waits one step for each tenth of the lent GPUs noticed before it.
pools: [{name: main, nodes: [{name: n, count: 5, gpus: 8}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 40}}]}
  - {name: b}
workloads:
  - {id: l1, group: b, at: 0, gpus: 1, duration: 5000}
  - {id: l2, group: b, at: 1, gpus: 4, duration: 5000}
  - {id: l3, group: b, at: 2, gpus: 2, duration: 5000}
  - {id: l4, group: b, at: 3, gpus: 3, duration: 5000}
  - {id: o, group: a, at: 100, gpus: 8, duration: 500, workers: 4}
expect: {notices: {l4: [100], l3: [130], l2: [150], l1: [190]}}
