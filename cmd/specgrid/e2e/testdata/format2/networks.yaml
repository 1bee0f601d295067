kind: networks
networks: [graphs/t1.mtx, matching.txt]
candidates: [er, ws, degrees]
criteria: [l1-cdf, likelihood]
reference: {graphs: 20}
test: {resamples: 19}
statistics: [clustering]
