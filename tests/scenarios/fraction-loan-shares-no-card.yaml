# Groups may share cards here, but not while one of them is on a loan.
pools: [{name: main, lending: open, gpu_sharing: any, nodes: [{name: n, gpus: 1}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 0.7}}]}
  - {name: b, budgets: [{pool: main, min: {gpus: 0.3}}]}
  - {name: c}
workloads:
  - {id: first, group: a, at: 0, gpus: 0.2, duration: 100}
  - {id: beside, group: b, at: 1, gpus: 0.2, duration: 50}
  - {id: loan, group: c, at: 2, gpus: 0.2, duration: 50}
expect: {starts: {beside: [1], loan: [100]}}
