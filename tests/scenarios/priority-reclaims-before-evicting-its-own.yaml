# Work within Min takes back the loan rather than evict its own group's guaranteed work.
pools: [{name: main, lending: open, nodes: [{name: n, gpus: 8}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 8}}]}
  - {name: b}
queues: [{name: high, priority: 100}, {name: low, priority: 10, preemptible: true}]
workloads:
  - {id: loan, group: b, at: 0, gpus: 4, duration: 5000}
  - {id: owned, group: a, at: 50, gpus: 4, duration: 5000, queue: low}
  - {id: vip, group: a, at: 100, gpus: 4, duration: 100, queue: high}
expect: {notices: {loan: [100], owned: []}, evictions: 1}
