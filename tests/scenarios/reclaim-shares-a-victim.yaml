# One victim makes room for two claimants, so the second evicts nobody.
pools: [{name: main, lending: open, nodes: [{name: n, gpus: 8}]}]
groups: [{name: a, budgets: [{pool: main, min: {gpus: 8}}]}, {name: b}]
workloads:
  - {id: loan, count: 2, every: 1, group: b, at: 0, gpus: 4, duration: 1000, stop_takes: 20}
  - {id: owner, count: 2, every: 5, group: a, at: 100, gpus: 2, duration: 100}
expect: {starts: {owner1: [120], owner2: [120]}, evictions: 1}
