# A simulated cohort: correlations between 12 regions in three modules, which are weaker in the patients.
name: cohort
kind: cohort
networks: matrices/
subjects: participants.tsv
weights: keep
tests: [{term: group, adjust: [age, sex]}, {term: age, adjust: [group]}]
clusters: 2
regions: true
