# Evicting the job for its commons would only see it start again on a loan, where it is.
pools: [{name: main, lending: open, nodes: [{name: n, gpus: 8}]}]
groups: [{name: a, budgets: [{pool: main, min: {gpus: 6}}]}, {name: b}, {name: c}]
queues: [{name: high, priority: 100}, {name: low, priority: 10, preemptible: true}]
workloads:
  - {id: low, group: b, queue: low, at: 0, gpus: 2, duration: 500}
  - {id: vip, group: c, queue: high, at: 100, gpus: 2, duration: 100, protected: true}
expect: {starts: {vip: [500]}, evictions: 0}
