# The service stands on two GPUs of Min and the whole commons. Guaranteeing the loan's job would push
# it on to b's Min, from which nothing could reclaim it.
pools: [{name: main, lending: open, nodes: [{name: n, gpus: 12}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 4}}]}
  - {name: b, budgets: [{pool: main, min: {gpus: 4}}]}
workloads:
  - {id: first, group: a, at: 0, gpus: 2, duration: 50}
  - {id: service, group: a, at: 1, gpus: 6, duration: 1000, protected: true}
  - {id: loan, count: 2, every: 1, group: a, at: 2, gpus: 2, duration: 1000}
  - {id: owner, group: b, at: 100, gpus: 4, duration: 100}
expect: {starts: {owner: [100]}, notices: {loan2: [100]}, evictions: 1}
