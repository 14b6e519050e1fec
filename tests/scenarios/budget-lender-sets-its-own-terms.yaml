# The pool lends openly, but a lends nothing and c only half.
pools: [{name: main, lending: open, nodes: [{name: n, gpus: 8}]}]
groups:
  - {name: a, budgets: [{pool: main, min: {gpus: 4}, lending: "off"}]}
  - {name: b}
  - {name: c, budgets: [{pool: main, min: {gpus: 4}, terms: {never_lent: 50%}}]}
workloads: [{id: b, count: 8, group: b, at: 0, gpus: 1, duration: 100}]
expect: {running: [{at: 50, group: b, gpus: 2}]}
