# With half the nodes lost each Min halves, and the excess is reclaimed.
pools: [{name: main, lending: open, nodes: [{name: x, gpus: 8, model: X}, {name: z, count: 1, gpus: 8, model: Z}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 8}}]}
  - {name: b, budgets: [{pool: main, min: {gpus: 8}}]}
workloads:
  - {id: x, group: a, at: 0, gpus: 2, duration: 1000, count: 4, every: 1, models: [X]}
  - {id: o, group: b, at: 100, gpus: 4, duration: 100}
  - {id: o2, group: b, at: 101, gpus: 2, duration: 50}
events: [{at: 50, node_down: z1}]
expect: {starts: {o: [100], o2: [200]}, evictions: 2}
