# A backlog behind a closed window does not dilute the backlogs of those who compete.
pools: [{name: main, nodes: [{name: n, gpus: 1}]}]
groups:
  - {name: a}
  - {name: b}
  - {name: c, budgets: [{pool: main, min: {gpus: 0}, max: {gpus: 1}}]}
start: "2024-01-01T00:00:00Z"
queues: [{name: night}]
plans: [{name: nights, queues: [night], timezone: UTC, windows: ["Mon 20:00-23:00"]}]
projects: [{name: pc, group: c, plan: nights}]
workloads:
  - {id: r, group: c, at: 0, gpus: 1, duration: 100}
  - {id: x, group: a, at: 1, gpus: 1, duration: 100, urgency: high}
  - {id: y, group: b, at: 2, gpus: 1, duration: 100, count: 10}
  - {id: z, project: pc, at: 3, gpus: 1, duration: 1, count: 100, queue: night}
expect: {starts: {y1: [100]}}
