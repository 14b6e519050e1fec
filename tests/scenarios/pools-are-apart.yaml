# A Min holds in its own pool, and a dedicated pool refuses other groups.
pools:
  - {name: shared, lending: open, nodes: [{name: s, gpus: 4}]}
  - {name: private, groups: [a], nodes: [{name: p, gpus: 4}]}
groups:
  - {name: a, budgets: [{pool: private, min: {gpus: 4}}]}
  - {name: b, budgets: [{pool: shared, min: {gpus: 2}}]}
workloads:
  - {id: fills, group: b, at: 0, gpus: 4, duration: 100}
  - {id: intruder, group: b, pool: private, at: 5, gpus: 1, duration: 10}
  - {id: guest, group: a, at: 10, gpus: 2, duration: 10}
  - {id: home, group: a, pool: private, at: 10, gpus: 4, duration: 10}
expect:
  starts: {fills: [0], guest: [100], home: [10]}
  refused: {intruder: 5}
  evictions: 0
