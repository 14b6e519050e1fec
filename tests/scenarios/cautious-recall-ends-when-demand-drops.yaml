# The recall stops once demand is under the level again, and the older loans run on.
pools: [{name: main, nodes: [{name: n, count: 5, gpus: 8}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 40}}]}
  - {name: b}
workloads:
  - {id: l, group: b, at: 0, gpus: 1, duration: 5000, count: 10, every: 1}
  - {id: o, group: a, at: 100, gpus: 8, duration: 500, workers: 5}
events: [{at: 115, cancel: o}]
expect: {notices: {l10: [100], l9: [110], l8: []}, evictions: 2}
