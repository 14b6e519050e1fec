# While its job leaves, a group lends nothing that the job's return would have it recall. Otherwise
# a and b would evict each other in turn.
pools: [{name: main, nodes: [{name: n, gpus: 30}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 10}}]}
  - {name: b, budgets: [{pool: main, min: {gpus: 10}}]}
  - {name: c, budgets: [{pool: main, min: {gpus: 10}}]}
workloads:
  - {id: base_a, group: a, at: 0, gpus: 6, duration: 5000}
  - {id: base_b, group: b, at: 0, gpus: 6, duration: 5000}
  - {id: more_a, group: a, at: 1, gpus: 5, duration: 1000, stop_takes: 5}
  - {id: more_b, group: b, at: 1, gpus: 5, duration: 1000, stop_takes: 5}
  - {id: owner, group: c, at: 100, gpus: 8, duration: 400}
expect: {starts: {more_a: [1, 500], more_b: [1, 500]}, evictions: 2}
