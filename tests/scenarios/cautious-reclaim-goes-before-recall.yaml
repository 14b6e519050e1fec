# The older loan is in the way, so it has notice before the newer one, which is only recalled.
pools: [{name: main, nodes: [{name: x, gpus: 4, model: X}, {name: z, count: 4, gpus: 4, model: Z}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 20}}]}
  - {name: b}
workloads:
  - {id: old, group: b, at: 0, gpus: 2, duration: 5000, models: [X]}
  - {id: new, group: b, at: 1, gpus: 2, duration: 5000, models: [Z]}
  - {id: base, group: a, at: 50, gpus: 4, duration: 1000, workers: 3, models: [Z]}
  - {id: o, group: a, at: 100, gpus: 4, duration: 500, models: [X]}
expect: {notices: {old: [100], new: [150]}, starts: {o: [100]}}
