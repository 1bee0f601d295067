# Size and power of the goodness-of-fit test: er, ws and block graphs, all tested as er.
name: goodness-of-fit
kind: selection
seed: 1
replicates: 200
n: 50
criteria: [l1-cdf]
test: {resamples: 99, level: 0.05}
generate:
  - {model: er, p: 0.08}   # the true model: about 5% are rejected
  - {model: ws, p: 0.1}    # the wrong model, with as many edges
  - {model: bm, blocks: 2, within: 0.16, between: [0, 0.01, 0.02, 0.04, 0.08, 0.16]}   # a power curve
candidates:
  - {model: er, p: {from: 0.02, to: 0.2, step: 0.005}}
