kind: estimation
replicates: 2
n: [500, 3500]
spectrum: lanczos
generate: {model: er, p: 0.3, fit: {against: law}}
