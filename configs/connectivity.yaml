# Components, triangles and eigenvalues of er graphs around the threshold of connectivity.
name: connectivity
kind: statistics
seed: 1
replicates: 1000
n: [50, 100, 200]
generate:
  - {model: er, p: [0.5*log(n)/n, log(n)/n, 2*log(n)/n]}
statistics: [components, triangles, largest, gap]
