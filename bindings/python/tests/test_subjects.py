from collections import namedtuple
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import specgrid

GROUPS = ["a"] * 6 + ["b"] * 6
SHUFFLED = [7, 2, 11, 0, 9, 4, 1, 10, 5, 8, 3, 6]


def r_squared(graphs: Any, subjects: Any, **options: Any) -> float:
    return specgrid.compare(graphs, subjects, "group", permutations=19, quiet=True, **options).r_squared


@pytest.fixture(scope="module")
def graphs(cohort: dict[str, Any]) -> list[Any]:
    return [nx.to_numpy_array(graph) for graph in cohort.values()]


@pytest.fixture(scope="module")
def expected(graphs: list[Any]) -> Any:
    """The share of the variation that lies between the groups. The test takes l1-cdf as a squared distance."""
    squares = specgrid.distance(graphs, square="l1-cdf").to_numpy()
    return pytest.approx(1 - 2 * (squares[:6, :6].sum() + squares[6:, 6:].sum()) / squares.sum())


@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_rows_files_or_named_graphs_changes_the_result(graphs: list[Any], expected: Any, seed: int) -> None:
    random = np.random.default_rng(seed)
    ids = random.permutation(12) + 1
    table = pd.DataFrame({"id": [f"sub-{i}" for i in ids], "group": GROUPS})
    named, files = pd.Series(graphs, table.id), table.id + ".npy"
    for file, graph in zip(files, graphs):
        np.save(file, graph)

    def shuffled(rows: Any) -> Any:
        return rows.sample(frac=1, random_state=random)

    calls = [
        (shuffled(named), shuffled(table)),
        (shuffled(named).to_dict(), shuffled(table).reset_index(drop=True)),
        (shuffled(named), shuffled(table).set_index("id").group),
        (list(shuffled(files)), shuffled(table)),
        (shuffled(files), shuffled(table).reset_index(drop=True)),
        (Path(), shuffled(pd.Series(GROUPS, ids)).to_dict()),
        (shuffled(named.set_axis(ids)).to_dict(), shuffled(table[["group"]].set_axis(ids))),
        (shuffled(pd.Series(graphs)), shuffled(table.assign(id=ids))),
        (shuffled(pd.Series(graphs)).to_dict(), shuffled(table.group)),
    ]
    assert [r_squared(*call) for call in calls] == [expected] * len(calls)
    study = {"kind": "cohort", "networks": shuffled(named), "subjects": shuffled(table), "tests": "group", "permutations": 19}
    assert specgrid.run(study, quiet=True).comparisons.r_squared[0] == expected


def test_unnamed_networks_are_matched_in_order_and_others_when_asked(graphs: list[Any], expected: Any) -> None:
    table, stack = pd.DataFrame({"group": GROUPS}), np.stack(graphs)
    for call in [(graphs, GROUPS), (iter(graphs), table.group), (stack, table), (stack.T, np.repeat([1, 2], 6))]:
        assert r_squared(*call) == expected
    assert r_squared([graphs[i] for i in SHUFFLED], table.loc[SHUFFLED], match="order") == expected
    assert r_squared(dict(zip(SHUFFLED, graphs)), GROUPS, match="order") == expected
    assert r_squared(namedtuple("Named", list("lkjihgfedcba"))(*graphs), dict(zip("abcdefghijkl", GROUPS))) == expected


def test_a_pairing_in_doubt_is_refused(graphs: list[Any], expected: Any) -> None:
    table, named = pd.DataFrame({"group": GROUPS}), {f"sub-{i + 1}": graph for i, graph in enumerate(graphs)}
    rivals = table.assign(animal=SHUFFLED)
    for networks, subjects, message in [
        (named, GROUPS, "their groups have none"),
        (named, table, "no column"),
        (named, table.group, "no column"),
        (dict(enumerate(graphs)), table, "no column"),
        (graphs, table.loc[SHUFFLED], "out of order"),
        (np.stack(graphs), table.group[SHUFFLED], "out of order"),
        (graphs, table.group[SHUFFLED].to_dict(), "out of order"),
        (pd.Series(graphs), rivals, "column animal both hold"),
    ]:
        with pytest.raises(specgrid.InputError, match=message):
            r_squared(networks, subjects, drop_incomplete=True)
    assert r_squared(pd.Series(graphs), rivals, match="index_id") == expected


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_a_missing_value_is_no_group_and_the_text_none_is_one(graphs: list[Any], gap: Any) -> None:
    result = specgrid.compare(graphs, ["None"] * 6 + ["b"] * 5 + [gap], permutations=19, drop_incomplete=True)
    assert "b (5), None (6)" in repr(result)
