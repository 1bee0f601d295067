kind: estimation
replicates: 3
n: 8
reference: {graphs: 2}
statistics: [{name: density, estimates: within}]
generate:
  - {model: dr, d: 3, fit: {against: law}}
  - {model: er, p: 0.4, fit: {model: ws, p: [0.1, 0.5]}}
  - {model: bm, blocks: 2, within: 0.7, between: 0.2, fit: {search: adaptive, within: {from: 0.6, to: 0.9, step: 0.01}, between: [0.1, 0.2]}}
