# The scripts in this folder beside the built-in statistics: all three give the same values on the same graphs.
# It needs python3 and Rscript. Run it with --allow-commands.
name: own-triangles
kind: statistics
seed: 1
replicates: 500
n: 40
generate:
  - {model: er, p: [0.01, 0.3]}
statistics:
  - triangles
  - clustering
  - {name: python, command: [python3, triangles.py]}
  - {name: r, command: [Rscript, triangles.R]}
