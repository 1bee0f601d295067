"""Writes a subject table from memory, and refuses where its rows could be paired with the networks in two ways."""

import csv
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ._binary import InputError, listed, plain
from ._inputs import Inputs, has_row_numbers, is_counting, is_path, own_names

_INDEX = "index_id"


def _numbers_are_ids(graphs: Any, subjects: Any, table: pd.DataFrame, match: Any) -> bool:
    """Tell whether an index of integers without a name holds the subjects' ids, or only the places of their rows."""
    names, labels = {name for name, _ in own_names(graphs)}, list(map(str, table.index))
    if isinstance(subjects, Mapping) or _INDEX in listed(match):
        return True
    if isinstance(subjects, pd.Series):
        return set(labels) == names or not is_counting(table.index.sort_values())
    # Every data frame starts with 0, 1, 2, ..., so only a Series with the same index is evidence.
    if set(labels) != names or (is_counting(table.index) and not isinstance(graphs, pd.Series)):
        return False
    for column, cells in table.items():
        if not match and set(map(str, cells)) == names and list(map(str, cells)) != labels:
            raise InputError(
                f"the index of the subjects and their column {column} both hold the networks' names: "
                f"choose with match={_INDEX!r} or match={str(column)!r}"
            )
    return True


def _spelling(name: Any) -> str:
    return re.sub("[-_]", " ", str(name)).strip().lower()


def _mentioned(value: Any) -> set[str]:
    """List the columns that options could name, at any depth, spelled as the program compares them."""
    if isinstance(value, dict | list):
        return set().union(*map(_mentioned, value.values() if isinstance(value, dict) else value))
    return set(map(_spelling, [value, *str(value).split(":")]))


def _levels(table: pd.DataFrame, options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the order of the categories in the columns that are tested. Those of ids would not fit a command line."""
    given = plain(options.get("levels") or {})
    wanted = _mentioned(plain({key: options.get(key) for key in ("term", "adjust", "between", "tests", "correlate")}))
    wanted -= _mentioned(list(given))
    return {
        str(name): [level for level in cells.cat.categories.astype(str) if level.strip()]
        for name, cells in table.select_dtypes("category").items()
        if _spelling(name) in wanted
    } | dict(given)


def _holds_groups(cells: Any) -> bool:
    """In a file, None and - could be missing values. Here those have their own form, so beside words they are groups."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return True
    texts = pd.Series(cells.dropna().astype(str).unique(), dtype=str).str.lower()
    return bool(
        texts.isin(["none", "-", "null"]).any() and texts.is_unique and pd.to_numeric(texts, errors="coerce").isna().all()
    )


def write_subjects(inputs: Inputs, graphs: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options with a file in place of their `subjects`. The graphs that are in memory must have been written."""
    subjects, groups, numbers, match = map(options.get, ("subjects", "groups", "numbers", "match"))
    if subjects is None or is_path(subjects):
        return dict(options)
    table = subjects if isinstance(subjects, pd.DataFrame) else pd.Series(subjects).to_frame("group")
    named, numbered = bool(own_names(graphs)), has_row_numbers(table)
    row_numbers = pd.Index(table.index if numbered else range(len(table))).rename(None)
    if not match and not isinstance(subjects, pd.DataFrame | pd.Series | Mapping):
        if named:
            raise InputError(
                "the networks have names and their groups have none: pass the groups as a dict or Series by name, "
                'or match="order" if they are in the order of the networks'
            )
        # Only the program knows whether the networks of a file or folder have names.
        match = None if is_path(graphs) else "order"
    elif not numbered or _numbers_are_ids(graphs, subjects, table, match):
        table = table.reset_index(names=[name or _INDEX for name in table.index.names], allow_duplicates=True)
        table = table.loc[:, ~table.columns.duplicated()]
    own = (
        [str(name) for name, cells in table.items() if _holds_groups(cells)] if isinstance(subjects, pd.DataFrame) else ["group"]
    )
    groups = listed(groups) + [name for name in own if name not in listed(numbers)]
    # The row numbers show the program whether rows were moved, and put a comma on each line, so that the separator is clear.
    table.set_axis(row_numbers).to_csv(path := inputs.folder / "subjects.csv", quoting=csv.QUOTE_ALL, na_rep="")
    inputs.written.append(path)
    return {**options, "subjects": path, "groups": groups or None, "levels": _levels(table, options) or None, "match": match}
