# A Min of memory is lent and reclaimed as one of GPUs is.
pools:
  - {name: main, lending: open, nodes: [{name: n, memory: 8Gi}]}
groups:
  - {name: a, budgets: [{pool: main, min: {memory: 4Gi}}]}
  - {name: b, budgets: [{pool: main, min: {memory: 4Gi}}]}
workloads:
  - {id: b, count: 4, every: 1, group: b, at: 0, memory: 2Gi, duration: 1000}
  - {id: owner, group: a, at: 100, memory: 2Gi, duration: 50}
expect:
  starts: {owner: [100], b4: [3, 150]}
  evictions: 1
