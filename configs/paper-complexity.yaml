# The second paper: does the spectral dimension tell how well a network embeds? Fill the folder `networks` first.
#
# The paper takes 259 networks of 1000 to 100,000 vertices from https://networkrepository.com/
# Thirty of those in docs/paper.md are from Nagy and Molontay's collection, at https://github.com/marcessz/Complex-Networks
name: paper-complexity
kind: statistics
seed: 1
networks: networks/
weights: ignore
statistics: [dimension, embedding-kl]
