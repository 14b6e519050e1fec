# A promoted borrower is not started only to be evicted for another group's Min.
pools: [{name: main, lending: open, nodes: [{name: n, gpus: 8}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 4}}]}
  - {name: b, budgets: [{pool: main, min: {gpus: 4}}]}
workloads:
  - {id: r, group: a, at: 0, gpus: 4, duration: 100}
  - {id: e, group: b, at: 1, gpus: 8, duration: 100, stop_takes: 20}
  - {id: m, group: a, at: 20, gpus: 4, duration: 100}
events: [{at: 10, promote: e}]
expect: {starts: {m: [100]}, evictions: 0}
