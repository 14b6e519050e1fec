# Work of higher priority that comes during a grace still goes first.
pools: [{name: main, nodes: [{name: x, gpus: 8, model: X}, {name: z, gpus: 1, model: Z}]}]
groups:
  - {name: a}
queues: [{name: high, priority: 100}, {name: low, priority: 10, preemptible: true}]
workloads:
  - {id: s, group: a, at: 0, gpus: 1, duration: 500, tier: spot, models: [Z]}
  - {id: r, group: a, at: 0, gpus: 8, duration: 500, time_limit: 100, stop_takes: 20}
  - {id: old, group: a, at: 1, gpus: 8, duration: 100}
  - {id: vip, group: a, at: 110, gpus: 8, duration: 100, queue: high}
expect: {starts: {vip: [120], old: [220]}, failed: {r: 120}}
