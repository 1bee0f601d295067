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
    arms = pd.DataFrame({"arm": ["None"] * 4 + ["-"] * 4 + ["b"] * 3 + [gap]})
    assert "- (4), b (3), None (4)" in repr(specgrid.compare(graphs, arms, "arm", permutations=19, drop_incomplete=True))


def test_missing_codes_and_regions_are_refused_until_an_option_settles_them(graphs: list[Any]) -> None:
    ages = pd.DataFrame({"group": [*np.linspace(20, 61, 11), -9999]})
    with pytest.raises(specgrid.InputError, match="--missing"):
        r_squared(graphs, ages)
    assert r_squared(graphs, ages, missing=[-9999], drop_incomplete=True) == pytest.approx(r_squared(graphs[:11], ages[:11]))
    frames = [pd.DataFrame(graph).rename(index=hex, columns=hex) for graph in graphs]
    without = [frame.drop(index="0x3", columns="0x3") for frame in frames]
    with pytest.raises(specgrid.InputError, match="--missing-regions"):
        r_squared(without[:1] + frames[1:], GROUPS)
    assert r_squared(without[:1] + frames[1:], GROUPS, missing_regions="drop") == pytest.approx(r_squared(without, GROUPS))


def test_categories_keep_their_order_and_ids_do_no_harm(graphs: list[Any]) -> None:
    def order(subjects: Any, *term: str, **options: Any) -> list[str]:
        return list(specgrid.compare(graphs, subjects, *term, permutations=19, **options).group_means.group.unique())

    doses = pd.Categorical(["high", "low"] * 6, ["unused", "low", "high"])
    ids = pd.Categorical.from_codes(range(12), [f"participant-{i}" for i in range(20_000)])
    table = pd.DataFrame({"id": ids, "the_dose": doses, "band": pd.cut(range(12), [-1, 5, 11])})
    assert order(doses) == order(table, "The dose", subject="id") == ["low", "high"]
    assert order(list(doses)) == order(table, "the_dose", levels={"the_dose": ["high", "low"]}) == ["high", "low"]
    assert order(table, "band") == ["(-1, 5]", "(5, 11]"]


def test_several_terms_repeated_scans_and_a_sweep() -> None:
    scans = np.random.default_rng(1).random((24, 10, 10))
    scans += scans.transpose(0, 2, 1)
    table = pd.DataFrame({"who": np.repeat(range(12), 2), "group": np.repeat(GROUPS, 2), "session": ["pre", "post"] * 12})
    options: dict[str, Any] = {"subject": "who", "weights": "ignore", "density": [0.3, 0.5], "permutations": 99}
    both = specgrid.compare(scans, table, ["group", "group:session"], **options)
    assert both.comparisons[["term", "subjects", "networks"]].to_numpy().tolist() == [
        ["group", 12, 24],
        ["group:session", 12, 24],
    ]
    assert list(both.sweep["at"]) == [0.3, 0.5] * 2
    with pytest.raises(ValueError, match="several terms"):
        _ = both.p_value
    assert specgrid.compare(scans, table, "group:session", **options).p_value == both.comparisons.p_value[1]
