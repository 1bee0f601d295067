kind: cohort
networks: graphs
subjects: subjects.csv
permutations: 199
tests: [{term: arm, adjust: [age, density]}, {term: visit, within: pair}, age]
correlate: [{statistic: largest, between: visit, pairs: pair}, {statistic: triangles, between: visit, pairs: pair}]
autocorrelate: {statistic: clustering, order: time, lags: 3}
