# Promoted protected work does not take the room that another group's Min waits for.
pools: [{name: main, lending: open, nodes: [{name: x, gpus: 4, model: X}, {name: z, gpus: 4, model: Z}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 4}}]}
  - {name: b}
workloads:
  - {id: r, group: a, at: 0, gpus: 4, duration: 100, models: [X]}
  - {id: e, group: b, at: 1, gpus: 4, duration: 1000, protected: true, models: [X]}
  - {id: m, group: a, at: 20, gpus: 4, duration: 100, models: [X]}
events: [{at: 10, promote: e}]
expect: {starts: {m: [100]}, evictions: 0}
