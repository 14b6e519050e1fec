# A Min of CPU is lent and reclaimed as one of GPUs is.
pools:
  - {name: main, lending: open, nodes: [{name: n, cpus: 8}]}
groups:
  - {name: a, budgets: [{pool: main, min: {cpus: 4}}]}
  - {name: b, budgets: [{pool: main, min: {cpus: 4}}]}
workloads:
  - {id: b, count: 4, every: 1, group: b, at: 0, cpus: 2, duration: 1000}
  - {id: owner, group: a, at: 100, cpus: 2, duration: 50}
expect:
  starts: {owner: [100], b4: [3, 150]}
  evictions: 1
