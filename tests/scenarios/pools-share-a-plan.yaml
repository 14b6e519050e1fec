# A plan counts its project's use in every pool.
pools: [{name: main, nodes: [{name: x, gpus: 4}]}, {name: annex, nodes: [{name: z, gpus: 4}]}]
groups: [{name: a}]
plans: [{name: four, gpus: 4}]
projects: [{name: p, group: a, plan: four}]
workloads:
  - {id: there, project: p, pool: annex, at: 0, gpus: 3, duration: 100}
  - {id: here, project: p, at: 10, gpus: 2, duration: 100}
expect: {starts: {here: [100]}}
