kind: statistics
replicates: 6
n: [8, 12]
statistics: [triangles, clustering, largest, moment 3]
generate: [{model: er, p: [0.1, 0.5]}, {model: dr, d: 1}]
