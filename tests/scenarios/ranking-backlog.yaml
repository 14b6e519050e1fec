# Other things being equal, the group with more waiting borrows first.
pools: [{name: main, nodes: [{name: n, gpus: 2}]}]
groups: [{name: a}, {name: b}]
workloads:
  - {id: first, count: 2, every: 1, group: a, at: 0, gpus: 1, duration: 100}
  - {id: few, group: a, at: 10, gpus: 1, duration: 50}
  - {id: many, count: 2, group: b, at: 20, gpus: 1, duration: 50}
expect: {starts: {many1: [100], few: [101], many2: [150]}}
