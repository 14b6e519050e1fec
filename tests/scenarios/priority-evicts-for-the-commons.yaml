# There is room, but the commons is taken: the low queue's newest work gives it up.
pools: [{name: main, lending: "off", nodes: [{name: n, gpus: 8}]}]
groups: [{name: a, budgets: [{pool: main, min: {gpus: 6}}]}, {name: b}, {name: c}]
queues: [{name: high, priority: 100}, {name: low, priority: 10, preemptible: true}]
workloads:
  - {id: low, count: 2, every: 1, group: b, queue: low, at: 0, gpus: 1, duration: 500, stop_takes: 20}
  - {id: vip, group: c, queue: high, at: 100, gpus: 1, duration: 100}
expect: {starts: {vip: [100], low2: [1, 200]}, evictions: 1}
