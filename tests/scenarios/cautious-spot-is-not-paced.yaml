# Spot all goes at once, while the loans go in steps.
pools: [{name: main, nodes: [{name: n, count: 5, gpus: 4}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 20}}]}
  - {name: b}
workloads:
  - {id: l, group: b, at: 0, gpus: 1, duration: 5000, count: 2, every: 1}
  - {id: s, group: b, at: 5, gpus: 1, duration: 5000, count: 4, tier: spot}
  - {id: o, group: a, at: 100, gpus: 4, duration: 50, workers: 5}
expect: {notices: {l2: [100], l1: [150], s1: [100], s4: [100]}, starts: {o: [150]}, failed: {s1: 100, s2: 100, s3: 100, s4: 100}}
