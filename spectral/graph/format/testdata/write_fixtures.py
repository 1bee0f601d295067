"""Writes the files of testdata/written with NumPy, SciPy, NetworkX, igraph and pandas (openpyxl).

Each holds the weighted graph `fixture` of written_test.go. Those named two-* hold it and then its double.
"""

import json
import os
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse as sparse

os.chdir(Path(__file__).parent / "written")

graph = nx.empty_graph(7)
graph.add_weighted_edges_from([(0, 1, 2), (0, 2, 3), (1, 2, 5), (2, 3, 7), (3, 4, 11), (1, 5, 13), (4, 6, 17)])
a = nx.to_numpy_array(graph)
stack = np.stack([a, 2 * a])
names = [f"region {i}" for i in graph]

np.save("double.npy", a)
np.save("half-triangle.npy", np.triu(a).astype("f2"))
np.save("big-endian-fortran.npy", np.asfortranarray(a.astype(">i4")))
np.save("two-first.npy", stack.astype("f4"))
np.save("two-last.npy", np.ascontiguousarray(stack.transpose(1, 2, 0)).astype("u1"))
np.savez("labelled.npz", names=names, adjacency=a, positions=np.ones((7, 3)), extra={"a": 1})
np.savez_compressed("two-arrays.npz", first=a, second=2 * a)
for layout in ["csr", "csc", "coo", "dia"]:
    sparse.save_npz(f"{layout}.npz", sparse.csr_array(a).asformat(layout))

scipy.io.savemat("dense.mat", {"names": np.array(names, dtype=object), "A": a, "n": 7, "title": "a graph"})
scipy.io.savemat("compressed.mat", {"xyz": np.ones((7, 3)), "A": a.astype("i2")}, do_compression=True)
scipy.io.savemat("struct-sparse.mat", {"Problem": {"name": "a graph", "A": sparse.csc_array(a)}})
scipy.io.savemat("two-last.mat", {"A": stack.transpose(1, 2, 0)}, do_compression=True)
cells = np.empty(2, dtype=object)
cells[:] = [a, sparse.csc_array(2 * a)]
scipy.io.savemat("two-cells.mat", {"subjects": cells})
scipy.io.mmwrite("array.mtx", a)
scipy.io.mmwrite("comment.mtx", sparse.coo_array(a), comment="7 7 2")

nx.write_gexf(graph, "networkx.gexf")
nx.write_gexf(graph, "networkx-1.3.gexf", version="1.3")
nx.write_graphml(graph, "networkx.graphml")
nx.write_pajek(graph, "networkx.net")
tuples = nx.relabel_nodes(graph, {i: (i, 0) for i in graph})
Path("tuples.json").write_text(json.dumps(nx.node_link_data(tuples, edges="edges"), indent=1))
nx.set_node_attributes(graph, 7, "ID")
nx.set_edge_attributes(graph, "survey", "Source")
nx.set_edge_attributes(graph, 9, "value")
nx.write_gml(graph, "keys.gml")
Path("keys.json").write_text(json.dumps(nx.node_link_data(graph, edges="links")))

other = igraph.Graph.Weighted_Adjacency(a, mode="undirected")
other.vs["name"] = [f"v{i}" for i in graph]
other.write_lgl("igraph.lgl")
other.write_dimacs("igraph.dimacs", source=0, target=6, capacity="weight")
other.write_gml("igraph.gml")
other.write_graphml("igraph.graphml")
other.write_pajek("igraph.net")

pd.DataFrame(a, names, names).to_excel("matrix.xlsx")
with pd.ExcelWriter("nodes-and-edges.xlsx") as book:
    pd.DataFrame({"Id": list(graph), "Label": names}).to_excel(book, sheet_name="Nodes", index=False)
    nx.to_pandas_edgelist(graph)[["source", "target", "weight"]].to_excel(book, sheet_name="Edges", index=False)
with pd.ExcelWriter("two-sheets.xlsx") as book:
    pd.DataFrame({"About": ["Two subjects"]}).to_excel(book, sheet_name="Notes", index=False)
    for subject, layer in zip(["first", "second"], stack):
        pd.DataFrame(layer).to_excel(book, sheet_name=subject, header=False, index=False)
