import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.sparse

import specgrid


def study(model, statistics=("edges", "largest"), **keys):
    return {"kind": "statistics", "n": 12, "replicates": 5, "generate": {"model": model}, "statistics": statistics} | keys


def means(results):
    return dict(zip(results.statistics["statistic"], results.statistics["mean"]))


@pytest.mark.parametrize(
    "ring",
    [
        lambda n, rng: nx.relabel_nodes(nx.cycle_graph(n), str),
        lambda n, rng: igraph.Graph.Ring(n),
        lambda n, rng: nx.to_numpy_array(nx.cycle_graph(n)) > 0,
        lambda n, rng: scipy.sparse.triu(nx.to_scipy_sparse_array(nx.cycle_graph(n))),
        lambda n, rng: print("noise") or ((i, (i + 1) % n) for i in range(n)),
    ],
)
def test_a_model_may_return_a_graph_a_matrix_or_edges(ring):
    assert means(specgrid.run(study(ring), threads=1)) == pytest.approx({"edges": 12, "largest": 2})


def test_weights_reach_the_spectrum_and_a_statistic():
    def ring(n, rng, weight=0.25):
        return [(i, (i + 1) % n, weight) for i in range(n)]

    def sums(graph, eigenvalues):
        return {"strength": graph.size("weight"), "top": eigenvalues[-1]}

    found = means(specgrid.run(study(ring, [sums, "largest"]), threads=1))
    assert found == pytest.approx({"sums.strength": 3, "sums.top": 0.5, "largest": 0.5})


def test_an_exception_comes_back_with_its_lines_and_can_be_mended():
    def broken(n, rng):
        return [(0, 1 // 0)]

    with pytest.raises(specgrid.SpecgridError) as raised:
        specgrid.run(study(broken), "out", threads=1)
    assert "return [(0, 1 // 0)]" in str(raised.value) and "ZeroDivisionError" in str(raised.value)

    def broken(n, rng):
        return [(0, 1)]

    assert means(specgrid.run(study(broken), "out", threads=1))["edges"] == 1


def test_a_function_gives_no_consent_to_a_script():
    with pytest.raises(specgrid.InputError, match="allow-commands"):
        specgrid.run(study(lambda n, rng: [], [{"name": "script", "command": ["false"]}]))


CELL = """
import networkx, specgrid, helpers
SEED_GRAPH, LABELS, SHIFT = networkx.path_graph(2), {{"a", "b", "c", "d"}}, {shift}
{before}
def mine(n, rng, p):
    return helpers.pairs(n, rng, p + SHIFT * len(LABELS) * len(SEED_GRAPH))
print(specgrid.run(dict(kind="statistics", n=12, replicates=5, generate=dict(model=mine, p=0.3), statistics="edges"), threads=1))
"""


def test_a_new_session_resumes_and_a_changed_value_or_helper_is_refused():
    helper = "def pairs(n, rng, p):\n    return [(0, v) for v in range(1, n) if rng.random() < p]\n"

    def session(hash_seed, shift=0.01, before="", helper=helper):
        Path("helpers.py").write_text(helper)
        environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": str(Path(specgrid.__file__).parents[1])}
        cell = CELL.format(shift=shift, before=before)
        return subprocess.run([sys.executable, "-B", "-c", cell], env=environment, capture_output=True, text=True)

    first, second = session("1"), session("2", before="SEED_GRAPH.degree, SEED_GRAPH.edges\n\n")
    assert first.returncode == second.returncode == 0, first.stderr + second.stderr
    assert first.stdout == second.stdout
    assert "mine has changed" in session("1", shift=0.010001).stderr
    assert "mine has changed" in session("1", helper=helper.replace("< p", "<= p")).stderr


def test_null_and_fit_take_functions():
    def gnp(n, rng, p):
        return np.triu(rng.random((n, n)) < p, 1)

    def diameter(graph):
        return nx.diameter(graph) if nx.is_connected(graph) else None

    club = nx.karate_club_graph()
    null = specgrid.null(
        club, [{"model": gnp, "p": 0.2}, "degrees"], [diameter, "edges"], replicates=199, figures=False, threads=1
    )
    rows = null.nulls.set_index(["model", "statistic"])
    assert rows.loc[("gnp", "diameter"), "observed"] == 5 and rows.loc[("degrees", "edges"), "fixed"]
    assert rows.loc[("gnp", "edges"), "mean"] == pytest.approx(0.2 * 561, abs=3)
    drawn = specgrid.sample("er", 40, p=0.3, seed=1)
    fit = specgrid.fit(drawn, {"model": gnp, "p": {"from": 0.1, "to": 0.5, "step": 0.05}}, figures=False, threads=1)
    assert fit.parameters["estimate"].iloc[0] == pytest.approx(nx.density(drawn), abs=0.04)


def test_a_sample_like_a_network_keeps_its_vertices():
    network = nx.relabel_nodes(nx.karate_club_graph(), lambda v: (v, "x") if v % 2 else 40 - v)
    drawn = specgrid.sample("degrees", like=network, seed=1)
    assert dict(drawn.degree) == dict(network.degree) and not nx.utils.edges_equal(drawn.edges, network.edges)


def test_the_statistics_equal_igraphs():
    graph = igraph.Graph.Famous("Zachary") + igraph.Graph.Ring(5) + igraph.Graph(2)
    statistics = ["assortativity", "path-length", "diameter", "mean-clustering", "heat 1"]
    found = specgrid.null(graph, "degrees", statistics, replicates=9, figures=False).nulls["observed"]
    heat = np.exp(-np.linalg.eigvalsh(graph.laplacian(normalized="symmetric"))).mean()
    expected = [
        graph.assortativity_degree(),
        graph.average_path_length(),
        graph.diameter(),
        graph.transitivity_avglocal_undirected(),
    ]
    assert list(found) == pytest.approx([*expected, heat], rel=1e-12)


def test_functions_know_the_networks_vertices():
    club = nx.relabel_nodes(nx.karate_club_graph(), lambda v: f"m{v}")

    def known(graph):
        return {
            "hub": graph.degree["m0"],
            "last": list(graph.degree)[-1][1],
            "mixing": nx.attribute_assortativity_coefficient(graph, "club"),
        }

    def copy(n, rng):
        return nx.Graph(sorted(club.edges))

    models = ["degrees", copy, {"model": "ws", "p": 0}]
    rows = specgrid.null(club, models, known, replicates=49, figures=False, threads=1).nulls
    assert list(rows["observed"]) == pytest.approx(list(known(club).values()) * 3)
    assert list(rows["fixed"][:6]) == [True, True, False, True, True, True]
    # The club is listed faction by faction, which a ring in that order would reproduce.
    assert abs(rows["mean"].iloc[8]) < 0.1 and rows["shared_edges"][3:].isna().all()


def test_a_weighted_model_and_its_network_are_both_weighted_or_neither():
    network = nx.les_miserables_graph()

    def same(n, rng):
        return nx.MultiGraph([*network.edges(data=True), ("Valjean", "Valjean")])

    for weights, weight in (("keep", "weight"), (None, None)):
        row = specgrid.null(network, same, "largest", replicates=3, weights=weights, figures=False, threads=1).nulls.iloc[0]
        assert row["fixed"] and row["mean"] == pytest.approx(np.linalg.eigvalsh(nx.to_numpy_array(network, weight=weight))[-1])


def test_a_model_may_be_an_object_and_needs_its_generator():
    @dataclass
    class Star:
        leaves: int

        def __call__(self, n, rng):
            return nx.star_graph(self.leaves)

    assert means(specgrid.run(study(Star(4)), threads=1)) == pytest.approx({"edges": 4, "largest": 2})
    with pytest.raises(specgrid.InputError, match="random generator"):
        specgrid.run(study(None, generate={"model": nx.gnp_random_graph, "p": 0.1}))


def degree_sum(graph):
    """It tells each vertex from the others, and is the same in every graph with the network's degrees."""
    return sum(int(str(vertex).lstrip("é ")) * degree**2 for vertex, degree in graph.degree)


def observed(networks, statistic, models="degrees", **options):
    rows = specgrid.null(networks, models, statistic, replicates=3, figures=False, threads=1, quiet=True, **options).nulls
    assert rows["fixed"].all()
    return list(rows["observed"])


def test_each_network_has_its_own_vertices_whatever_is_dropped():
    club = nx.Graph(nx.karate_club_graph().edges)
    turned, named = nx.relabel_nodes(club, lambda v: 40 - v), nx.relabel_nodes(club, lambda v: f"é {v + 3}")
    with_a_pair = nx.compose(nx.Graph([(7, 0)]), nx.relabel_nodes(club, lambda v: v + 8))
    largest = with_a_pair.subgraph(range(8, 42))
    frame = nx.to_pandas_adjacency(turned)
    networks = [club, turned, named, with_a_pair, frame.iloc[::-1], nx.to_numpy_array(with_a_pair, [0, 7, *range(8, 42)])]
    expected = [club, turned, named, largest, turned, nx.relabel_nodes(largest, lambda v: v - 6)]
    assert observed(networks, degree_sum, largest_component=True) == list(map(degree_sum, expected))


def test_networks_alike_but_for_their_attributes_get_their_own():
    def marked(graph):
        return sum(degree for vertex, degree in graph.degree if graph.nodes[vertex]["mark"])

    networks = [nx.wheel_graph(7), nx.wheel_graph(7)]
    for network, hub in zip(networks, (True, False)):
        nx.set_node_attributes(network, {vertex: (vertex == 0) == hub for vertex in network}, "mark")
    assert observed(networks, marked) == [6, 18]


@pytest.mark.parametrize("label", [lambda v: 5 * v + 1, lambda v: f"é {v}"])
def test_the_vertices_of_a_file_have_its_names(tmp_path, label):
    club = nx.relabel_nodes(nx.Graph(nx.karate_club_graph().edges), label)
    nx.write_graphml(club, tmp_path / "club.graphml")
    nx.to_pandas_edgelist(club).to_csv(tmp_path / "club.csv", index=False)

    def hub(graph):
        return graph.degree[label(33)]

    def copy(n, rng):
        return nx.Graph(list(club.edges)[::-1])

    files = [tmp_path / "club.graphml", tmp_path / "club.csv"]
    assert observed(files, [hub, degree_sum], ["degrees", copy]) == [17, degree_sum(club)] * 4


@pytest.mark.parametrize("label", [lambda v: 40 - v, lambda v: f"é {v}", lambda v: 33 - v])
@pytest.mark.parametrize("as_igraph", [False, True])
def test_a_model_keeps_the_vertices_by_their_labels_or_else_their_order(label, as_igraph):
    club = nx.relabel_nodes(nx.Graph(nx.karate_club_graph().edges), label)
    turned = nx.Graph(list(club.edges)[::-1])

    def named(graph):
        return igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")

    answers = [nx.to_numpy_array(club), turned, named(turned), nx.to_pandas_adjacency(turned).iloc[::-1], list(turned.edges)]
    models = [lambda n, rng, answer=answer: answer for answer in answers]
    network = named(club) if as_igraph else club
    if label(0) == 33:
        with pytest.raises(specgrid.SpecgridError, match="could be labels or places"):
            observed(network, degree_sum, models[-1])
        assert observed(network, "edges", models.pop()) == [78]
    assert observed(network, degree_sum, models) == [degree_sum(club)] * len(models)


def test_files_that_number_their_vertices_from_1_keep_those_numbers(tmp_path):
    (tmp_path / "a.mtx").write_text("%%MatrixMarket matrix coordinate pattern symmetric\n4 4 3\n2 1\n3 1\n4 1\n")
    (tmp_path / "b.net").write_text("*Vertices 4\n*Edges\n1 2\n1 3\n1 4\n")
    assert observed(tmp_path, degree_sum) == [1 * 9 + 2 + 3 + 4] * 2


def test_a_function_changes_no_other_result_and_networks_may_be_added(tmp_path):
    club = nx.relabel_nodes(nx.karate_club_graph(), lambda v: f"é {v}")
    options = {"replicates": 9, "figures": False, "quiet": True, "threads": 1}
    alone = specgrid.null(club, "degrees", "triangles", **options).nulls
    for networks in ([club], [club, nx.petersen_graph()]):
        rows = specgrid.null(networks, "degrees", ["triangles", degree_sum], out=tmp_path, **options).nulls
        assert len(rows) == 2 * len(networks) and rows["mean"][0] == alone["mean"][0]
