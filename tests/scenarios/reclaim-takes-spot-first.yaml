# Spot goes before a loan, although it has run far longer.
pools: [{name: main, lending: open, nodes: [{name: n, gpus: 8}]}]
groups: [{name: a, budgets: [{pool: main, min: {gpus: 8}}]}, {name: b}]
workloads:
  - {id: spot, group: b, tier: spot, at: 0, gpus: 4, duration: 9000}
  - {id: loan, group: b, at: 990, gpus: 4, duration: 1000}
  - {id: owner, group: a, at: 1000, gpus: 4, duration: 100}
expect: {failed: {spot: 1000}, evictions: 1}
