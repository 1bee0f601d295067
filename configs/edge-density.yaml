# The edge density against the spectral estimators of p, on the same er graphs.
name: edge-density
kind: estimation
seed: 1
replicates: 1000
n: [25, 50, 100, 200]
criteria: [l1-density, l1-cdf]
statistics:
  - {name: density, estimates: p}
generate:
  - model: er
    p: [0.1, 0.3, 4/n]
    fit: {p: {from: 0, to: 0.5, step: 0.002}}
