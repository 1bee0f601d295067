name: own
kind: selection
replicates: 4
n: 8
criteria: [l1-density, l1-cdf, likelihood]
reference: {graphs: 20}
search: adaptive
test: {resamples: 19}
models: [{name: chords, command: [sh, chords.sh], parameters: [{name: every, min: 1, max: 9, integer: true}]}]
generate: [{model: chords, every: 2}, {model: bm, blocks: 2, within: 0.7, between: 0.2}]
candidates:
  - {model: chords, every: [1, 3]}
  - {model: bm, blocks: 2, within: {from: 0.6, to: 0.9, step: 0.01}, between: [0.1, 0.3]}
