kind: density
replicates: 2
generate: [{model: er, n: 8, p: 4/n}, {model: ws, n: 8, p: 0.1, spectrum: lanczos}]
