# Power of the test of two groups, for small differences between graphs of 60 vertices.
name: power
kind: power
seed: 1
replicates: 2000
n: 60
subjects: 20                       # in each group
compare:
  - first: {model: er, p: 0.2}
    second:
      - {model: er, p: [0.2, 0.208]}   # the same model gives the size of the test
      - {model: bm, blocks: 2, within: 0.265, between: 0.137}
  - {first: {model: ws, p: 0.2}, second: {model: ws, p: 0.23}}
  - {first: {model: grg, r: 0.3}, second: {model: grg, r: 0.31}}
  - {first: {model: ba, power: 1.2}, second: {model: ba, power: 1.35}}
