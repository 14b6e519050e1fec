# Work whose time limit runs into maintenance waits for its end. What still runs gets notice.
pools: [{name: main, nodes: [{name: n, gpus: 8}]}]
groups: [{name: a}]
workloads:
  - {id: early, group: a, at: 0, gpus: 1, duration: 5000}
  - {id: brief, group: a, at: 20, gpus: 1, duration: 50, time_limit: 100}
  - {id: long, group: a, at: 20, gpus: 1, duration: 50, time_limit: 1500}
events:
  - {at: 10, maintenance: {node: n, from: 1000, until: 2000}}
expect:
  starts: {early: [0, 2000], brief: [20], long: [2000]}
  notices: {early: [1000]}
  evictions: 1
