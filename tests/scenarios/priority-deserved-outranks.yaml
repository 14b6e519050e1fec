# A low queue gets its deserved GPUs from a higher one that has none, and no more.
pools: [{name: main, nodes: [{name: n, gpus: 4}]}]
groups: [{name: a}]
queues:
  - {name: high, priority: 100, preemptible: true}
  - {name: teaching, priority: 10, preemptible: true, deserved_gpus: 2}
workloads:
  - {id: h, count: 4, every: 1, group: a, queue: high, at: 0, gpus: 1, duration: 500}
  - {id: t, count: 3, group: a, queue: teaching, at: 100, gpus: 1, duration: 5000}
expect: {starts: {t1: [100], t2: [100], t3: [1000]}, evictions: 2}
