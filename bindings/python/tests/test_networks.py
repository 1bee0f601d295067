import json
import pickle
import random
import re
import subprocess
from pathlib import Path
from typing import Any

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import specgrid

# A weighted triangle with a tail, and an isolated vertex.
WEIGHTED = np.zeros((5, 5))
WEIGHTED[[0, 0, 1, 2], [1, 2, 2, 3]] = [0.1 + 0.2, 1 / 3, np.pi, 1e-7]
WEIGHTED += WEIGHTED.T
GROUPS = ["=a"] * 6 + ["b, c"] * 6


def command_line(*arguments: str) -> Any:
    return json.loads(subprocess.check_output([specgrid.find_binary(), *arguments, "--json"]))


def eigenvalues(graph: Any, **options: Any) -> Any:
    return specgrid.spectrum(graph, figures=False, **options).eigenvalues[0]


def test_each_kind_of_graph_keeps_its_weights_and_isolated_vertices_to_the_last_bit() -> None:
    frame = pd.DataFrame(WEIGHTED, list("abcde"), list("abcde"))
    kinds = [
        *(WEIGHTED, np.triu(WEIGHTED), WEIGHTED + np.diag([np.nan] * 5), frame[::-1]),
        *(scipy.sparse.lil_matrix(WEIGHTED), scipy.sparse.coo_array(WEIGHTED)),
        *(scipy.sparse.lil_array(WEIGHTED), scipy.sparse.dok_array(WEIGHTED)),
        *(nx.Graph(WEIGHTED), nx.DiGraph(frame), igraph.Graph.Weighted_Adjacency(WEIGHTED.tolist(), mode="undirected")),
    ]
    spectra = specgrid.spectrum(kinds, weights="keep")
    assert spectra.eigenvalues[0] == pytest.approx(np.linalg.eigvalsh(WEIGHTED))
    assert len({values.tobytes() for values in spectra.eigenvalues}) == 1
    # An edge stays only if its weight is above the threshold, so this tells neighbouring floats apart.
    assert [set(specgrid.spectrum(kinds, threshold=t, figures=False).edges) for t in (0.3, 0.1 + 0.2)] == [{3}, {2}]
    assert list(eigenvalues(nx.empty_graph([1, "1", (0, 1)]))) == [0, 0, 0]


@pytest.mark.parametrize(
    "names", [[9, 1, 7], [2, 0, 1], ["T", "F"], list("AaBb"), ["source", "target", "weight"], ["#a", 'b,"c"', "é"]]
)
def test_no_names_make_a_matrix_read_as_another_graph(names: list[Any]) -> None:
    counts = np.random.default_rng(1).integers(1, 9, (len(names), len(names)))
    frame = pd.DataFrame(counts + counts.T, names, names)
    assert list(eigenvalues(frame.iloc[::-1], weights="keep")) == list(eigenvalues(counts + counts.T, weights="keep"))


def test_a_labelled_matrix_keeps_its_gaps_and_may_be_bipartite() -> None:
    lower = pd.DataFrame(WEIGHTED, list("abcde"), list("abcde")).where(np.tri(5, dtype=bool)).astype("Float64")
    assert list(eigenvalues(lower, weights="keep")) == list(eigenvalues(WEIGHTED, weights="keep"))
    incidence = pd.DataFrame(np.ones((3, 2)), list("abc"), list("xy"))
    assert eigenvalues(incidence, format="bipartite")[-1] == pytest.approx(np.sqrt(6))


def test_names_on_one_side_or_in_the_spelling_of_r_name_the_vertices() -> None:
    names = ["1a", "b c", "d", "e", "f"]
    counts = np.random.default_rng(1).integers(1, 99, (8, 5, 5))
    counts += counts.transpose(0, 2, 1)
    for label in [
        lambda x: pd.DataFrame(x, index=names),
        lambda x: pd.DataFrame(x, columns=names),
        lambda x: pd.DataFrame(x, names, ["X1a", "b.c", "d", "e", "f"])[::-1],
    ]:
        result = specgrid.compare(list(map(label, counts)), [1, 2] * 4, weights="keep", regions=True, permutations=19)
        strength = result.regions.query("feature == 'strength'").set_index("region").estimate
        loopless = (counts * (1 - np.eye(5))).sum(2)
        assert list(strength[names]) == pytest.approx(loopless[1::2].mean(0) - loopless[::2].mean(0))


def test_options_reach_the_program(capsys: pytest.CaptureFixture[str]) -> None:
    np.savez("two.npz", first=WEIGHTED, second=2 * WEIGHTED)
    assert eigenvalues("two.npz", variable="second", weights="keep", memory="1GiB") == pytest.approx(
        2 * np.linalg.eigvalsh(WEIGHTED)
    )
    total = pd.DataFrame(WEIGHTED, [*"abcd", "All"], [*"abcd", "All"])
    assert len(eigenvalues(total, format="matrix")) == 5
    graph = specgrid.sample("er", 600, p=0.01, seed=1)
    entropy = [specgrid.spectrum(graph, spectrum="lanczos", seed=seed, figures=False).entropy[0] for seed in (1, 1, 2)]
    assert entropy[0] == entropy[1] != entropy[2]
    eigenvalues(nx.path_graph(4, nx.DiGraph))
    assert "graph: directions dropped: 3 of 3 arcs" in capsys.readouterr().err


def test_a_fit_resumes_from_its_folder_and_keeps_a_column_without_values(capsys: pytest.CaptureFixture[str]) -> None:
    matching = nx.Graph([(2 * i, 2 * i + 1) for i in range(10)])
    first = specgrid.fit(matching, "er", resamples=19, figures=False, out="kept", quiet=True)
    again = specgrid.fit(matching, "er", resamples=19, figures=False, out="kept")
    assert re.search(r"graphs=(\d+) stored=\1", capsys.readouterr().err)
    assert again.models.equals(first.models) and again.folder == Path("kept").absolute()
    assert first.networks.clustering.dtype == float and first.networks.clustering.isna().all()


def test_a_list_is_repeated_flags_or_a_row_of_csv() -> None:
    spelled = specgrid._binary.flags(density=[0.1, 0.2], missing=[-9999, "n,a"], memory=None)
    assert spelled == ["--density=0.1", "--density=0.2", '--missing="-9999","n,a"']


def test_parallel_edges_add_up_and_opposite_arcs_average(capsys: pytest.CaptureFixture[str]) -> None:
    edges = [(0, 1, {"weight": 1, "flow": 5}), (1, 0, {"weight": np.float32(3), "flow": 5}), (1, 1)]
    assert eigenvalues(nx.MultiGraph(edges), weights="keep") == pytest.approx([-4, 4])
    assert eigenvalues(nx.DiGraph(edges), weights="keep") == pytest.approx([-2, 2])
    assert eigenvalues(nx.DiGraph(edges), weights="keep", columns=["source", "target", "flow"]) == pytest.approx([-5, 5])
    assert eigenvalues(nx.DiGraph(edges)) == pytest.approx([-1, 1])
    assert "no reverse; 1 reverse or repeated arc merged; 1 loop dropped; weights ignored" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("graphs", "options", "message"),
    [
        ({"mine": np.where(np.equal(WEIGHTED, np.pi), np.nan, WEIGHTED)}, {}, "^mine: row 2 of the matrix has a missing value"),
        (igraph.Graph([(0, 1)], edge_attrs={"weight": [None]}), {"weights": "keep"}, "^graph: .*no finite number"),
        (np.zeros((3, 3, 3)), {}, "pass a list"),
        (np.ones((2, 2), complex), {}, "real numbers"),
        (pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"]}), {}, "from_pandas_edgelist"),
        (pd.DataFrame({"source": [1, 2], "target": [2, 3]}), {}, "^graph: .*list of edges"),
        (pd.DataFrame({"u": [1, 2, 3], "v": [2, 3, 4]}), {}, "^graph: .*list of edges"),
        (pd.DataFrame(WEIGHTED, [*"abcd", "Total"], [*"abcd", "Total"]), {}, '^graph: the last row .*"Total"'),
        (WEIGHTED, {"density": [0.1, 0.2]}, "--density.*one value"),
        (WEIGHTED, {"memory": "much"}, "--memory"),
        ({1: WEIGHTED, "1": WEIGHTED}, {}, "two networks have the name"),
        (WEIGHTED, {"format": "edgelist"}, "in memory"),
        (nx.path_graph(3), {"format": "matrix"}, "in memory"),
        (WEIGHTED, {"weights": "--help"}, '^--weights.*"--help"'),
        (WEIGHTED, {"wieghts": "keep"}, "unknown flag: --wieghts"),
        (pd.DataFrame(WEIGHTED, list("abcde"), list("abcdx")), {}, "^graph: no column is left for the row .*e"),
        (pd.DataFrame(WEIGHTED, list("aabcd"), list("dcbaa")), {}, "^graph: no column is left"),
        (pd.DataFrame(WEIGHTED, list("12345"), list("23456")), {}, "^graph: no column is left"),
        ({nx.path_graph(3), nx.path_graph(4)}, {}, "neither names nor an order"),
        ([], {}, "no networks"),
    ],
)
def test_bad_input_is_an_error_that_names_the_graph(graphs: Any, options: dict[str, Any], message: str) -> None:
    with pytest.raises(specgrid.InputError, match=message):
        specgrid.spectrum(graphs, **options)


def test_a_fit_has_the_numbers_of_the_command_line() -> None:
    graph = nx.florentine_families_graph()
    nx.write_graphml(graph, "-a b.graphml")
    printed = command_line("fit", "./-a b.graphml", "--models=er,ws", "--resamples=19", f"--seed={2**64 - 1}")
    fit = specgrid.fit([graph, "-a b.graphml"], ["er", {"model": "ws"}], resamples=19, seed=2**64 - 1)
    assert list(fit.networks.network) == ["graph#1", "-a b.graphml"]
    assert list(fit.models.distance) == [model["distance"] for model in printed["models"]] * 2
    assert fit.parameters.estimate[0] == printed["models"][0]["parameters"]["p"]
    assert list(fit.models.query("selected").candidate) == [printed["selected"]] * 2
    assert list(fit.models.select_dtypes("integer")) == ["rung", "vertices"] and fit.parameters.ci_low.dtype == float
    assert "graph#1" in repr(pickle.loads(pickle.dumps(fit)))


def test_samples_are_one_graph_in_every_form() -> None:
    forms = [
        specgrid.sample("bm", sizes=(3, 9), within=np.array([0, 0.5]), between=[[0, 0], [0, 0]], seed=1, into=into)
        for into in ("numpy", "scipy", "networkx", "igraph")
    ]
    assert forms[0].shape == (12, 12) and forms[0].any() and not forms[0][:3].any()
    for matrix in (forms[1].toarray(), nx.to_numpy_array(forms[2]), forms[3].get_adjacency().data):
        assert np.array_equal(matrix, forms[0])


def test_samples_follow_the_seed_of_random() -> None:
    random.seed(1)
    first, second = (specgrid.sample("er", 20, p=0.5).edges for _ in range(2))
    random.seed(1)
    assert specgrid.sample("er", 20, p=0.5).edges == first != second


def test_distances_and_dimensions(cohort: dict[str, Any]) -> None:
    square = specgrid.distance(cohort, square="l1-cdf")
    assert list(square.index) == list(cohort)
    assert square.loc["no", "NA"] == specgrid.distance([cohort["NA"], cohort["no"]]).l1_cdf[0]
    assert specgrid.dimension(nx.cycle_graph(400), cutoff=0.1).dimension[0] == pytest.approx(1, abs=0.15)


def test_figures_show_in_a_notebook_and_replace_no_file() -> None:
    spectra = specgrid.spectrum({"<b>": WEIGHTED})
    page = spectra._repr_html_()
    assert "&lt;b&gt;" in page and "data:image/svg" in page
    assert type(spectra.head()) is pd.DataFrame
    spectra.figures["spectrum"].save("a.pdf")
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(FileExistsError):
        spectra.figures["spectrum"].save("a.pdf")


def test_a_comparison_has_the_numbers_of_the_command_line_and_the_names_as_they_were(cohort: dict[str, Any]) -> None:
    subjects = pd.DataFrame({"group": GROUPS, "age, years": [1.125, 1200, *range(10)], "site": [1, 2, 3] * 4}, list(cohort))
    subjects = subjects.astype({"site": "category"}).assign(remark='two\nlines; "quoted"')
    result = specgrid.compare(cohort, subjects[::-1], "group", adjust=["age, years", "site"], permutations=99)
    names = list(result.positions.network)
    assert names == list(result.positions.subject) == list(result.distances) and sorted(names) == sorted(cohort)
    assert "site was taken as groups" in repr(result) and result.figures

    files = [f"{i:02}.gml" for i in range(12)]
    for file, name in zip(files, sorted(cohort)):
        nx.write_gml(cohort[name], file)
    subjects.loc[sorted(cohort)].assign(file=files).to_csv("subjects.csv", index=False)
    flags = ["--subjects=subjects.csv", "--term=group", '--adjust="age, years",site', "--groups=site", "--permutations=99"]
    printed = command_line("compare", *files, *flags)
    assert (result.p_value, result.r_squared, result.pseudo_f) == (printed["p_value"], printed["r_squared"], printed["pseudo_f"])
