# A victim that becomes guaranteed before its notice is spared.
pools: [{name: main, nodes: [{name: x, gpus: 4, model: X}, {name: z, count: 5, gpus: 4, model: Z}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 20}}]}
  - {name: b, budgets: [{pool: main, min: {gpus: 4}}]}
workloads:
  - {id: g, group: b, at: 0, gpus: 4, duration: 120, models: [Z]}
  - {id: v, group: b, at: 1, gpus: 2, duration: 1000, count: 2, every: 1, models: [X]}
  - {id: o, group: a, at: 100, gpus: 4, duration: 100, models: [X]}
expect: {notices: {v2: [100], v1: []}}
