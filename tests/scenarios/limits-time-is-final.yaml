# A job that ends by itself during the grace has still passed its limit.
pools: [{name: main, nodes: [{name: n, gpus: 8}]}]
groups:
  - {name: a}
workloads:
  - {id: z, group: a, at: 0, gpus: 1, duration: 105, time_limit: 100, stop_takes: 10}
expect: {failed: {z: 105}}
