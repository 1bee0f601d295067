# Section 7: which model fits three real networks? Put their files beside this one first.
#
# protein.edgelist.txt (yeast) and metabolic.edgelist.txt (E. coli) are among the data sets of
# Barabási's Network Science, at http://networksciencebook.com/
# 107.edges is in facebook.tar.gz of SNAP's ego-Facebook, at https://snap.stanford.edu/data/ego-Facebook.html
name: paper-7
kind: networks
seed: 1
criteria: [l1-density]
networks:
  - protein.edgelist.txt
  - metabolic.edgelist.txt
  - 107.edges
drop-isolated: true   # 52 yeast proteins have only a loop
# The paper's graphs keep their isolated vertices, and need not have the network's edges.
isolated: keep
reference: {graphs: 10}
test: {resamples: 19}
candidates:
  - {model: er, p: {from: 0.0002, to: 0.5}}
  - {model: grg, r: {from: 0.005, to: 1}}
  - {model: ws, neighbors: ceil(edges/n)}
  - {model: ba, m: ceil(edges/n)}
