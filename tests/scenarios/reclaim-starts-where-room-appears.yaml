# Other work ends during the grace, and the claimant does not wait for its victim.
pools: [{name: main, lending: open, nodes: [{name: n, count: 2, gpus: 4}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 4}}]}
  - {name: b, budgets: [{pool: main, min: {gpus: 4}}]}
workloads:
  - {id: own, group: b, at: 0, gpus: 4, duration: 110}
  - {id: loan, group: b, at: 1, gpus: 4, duration: 1000, stop_takes: 25}
  - {id: owner, group: a, at: 100, gpus: 4, duration: 100}
expect: {starts: {owner: [110], loan: [1, 125]}, evictions: 1}
