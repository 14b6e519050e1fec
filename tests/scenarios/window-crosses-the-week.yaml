# Second 0 is Sunday 20:00. Sunday's window runs on into Monday's, with no reaping between.
pools: [{name: main, nodes: [{name: n, count: 1, gpus: 8}]}]
groups:
  - {name: a}
start: "2027-01-03T20:00:00Z"
queues: [{name: night, priority: 50}]
plans: [{name: nights, queues: [night], timezone: UTC, windows: ["Sun 22:00-06:00", "Mon 06:00-08:00"]}]
projects: [{name: p, group: a, plan: nights}, {name: pc, group: a, parent: p}]
workloads:
  - {id: x, project: p, at: 0, gpus: 1, duration: 9h, queue: night}
  - {id: y, project: p, at: 11h, gpus: 1, duration: 2h, queue: night}
expect: {starts: {x: [7200], y: [39600, 612000]}, notices: {x: [], y: [43200]}}
