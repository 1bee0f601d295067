kind: power
replicates: 5
n: 10
subjects: [5, 8]
permutations: 99
compare: {first: {model: er, p: 0.3}, second: {model: er, p: 0.5}}
