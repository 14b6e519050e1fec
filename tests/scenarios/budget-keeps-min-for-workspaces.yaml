# Jobs borrow the GPU that is kept for workspaces, and give it back when one comes.
pools: [{name: main, lending: open, nodes: [{name: n, gpus: 4}]}]
groups: [{name: a, budgets: [{pool: main, min: {gpus: 4}, for_workspaces: {gpus: 1}}]}]
workloads:
  - {id: job, count: 4, every: 1, group: a, at: 0, gpus: 1, duration: 1000}
  - {id: notebook, kind: workspace, group: a, at: 100, gpus: 1, duration: 100}
expect: {starts: {notebook: [100], job4: [3, 200]}, evictions: 1}
