# Each MIG instance holds its own work, so two groups may have one each.
pools:
  - name: main
    nodes: [{name: n, mig: [{model: A100-3g.40gb, count: 2, size: 0.5, gpu_memory: 40Gi}]}]
groups: [{name: a}, {name: b}]
workloads:
  - {id: first, group: a, at: 0, gpus: 0.5, models: [A100-3g.40gb], duration: 100}
  - {id: second, group: b, at: 1, gpus: 0.5, models: [A100-3g.40gb], duration: 200}
  - {id: third, group: a, at: 2, gpus: 0.5, models: [A100-3g.40gb], duration: 100}
expect:
  starts: {first: [0], second: [1], third: [100]}
  running: [{at: 50, group: a, gpus: 0.5}]
