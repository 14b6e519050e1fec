# The reservation is on the node that clears soonest, not the one with the most free GPUs.
pools: [{name: main, reserve_after: 60s, nodes: [{name: x, gpus: 8, model: X}, {name: z, count: 1, gpus: 8, model: Z}]}]
groups:
  - {name: a}
workloads:
  - {id: r, group: a, at: 0, gpus: 6, duration: 300, time_limit: 400, models: [X]}
  - {id: q, group: a, at: 0, gpus: 2, duration: 900, time_limit: 1000, models: [Z]}
  - {id: e, group: a, at: 1, gpus: 8, duration: 100}
  - {id: t, group: a, at: 100, gpus: 1, duration: 10, models: [X]}
  - {id: u, group: a, at: 100, gpus: 1, duration: 10, models: [Z]}
expect: {starts: {e: [300], t: [400], u: [100]}}
