kind: selection
replicates: 3
n: 8
criteria: [kl, l1-density, l1-cdf, likelihood]
reference: {graphs: 20}
test: {resamples: 19}
generate: [{model: er, p: 0.3, group: a}, {model: dr, d: 3, group: b}]
candidates: [{model: er, p: [0.2, 0.4]}, {model: dr, d: 3}, {model: er, name: dense, p: [0.6, 0.8]}]
