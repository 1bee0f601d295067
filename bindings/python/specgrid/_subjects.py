"""Writes a subject table from memory, and refuses where its rows could be paired with the networks in two ways."""

import csv
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ._binary import InputError, listed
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


def write_subjects(inputs: Inputs, graphs: Any, subjects: Any, groups: Any, numbers: Any, match: Any) -> dict[str, Any]:
    """Return the options that stand for a table. The graphs that are in memory must have been written."""
    if subjects is None or is_path(subjects):
        return {"subjects": subjects, "groups": groups, "numbers": numbers, "match": match}
    table = subjects if isinstance(subjects, pd.DataFrame) else pd.Series(subjects).astype("category").to_frame("group")
    named, numbered = bool(own_names(graphs)), has_row_numbers(table)
    if not match and not isinstance(subjects, pd.DataFrame | pd.Series | Mapping):
        if named:
            raise InputError(
                "the networks have names and their groups have none: pass the groups as a dict or Series by name, "
                'or match="order" if they are in the order of the networks'
            )
        # Only the program knows whether the networks of a file or folder have names.
        match = None if is_path(graphs) else "order"
    elif not match and inputs.written and not named and numbered and not table.index.is_monotonic_increasing:
        raise InputError(
            "the index of the subjects is out of order, and the networks have no names: name the networks in a dict, "
            'sort the subjects by their index, or pass match="order" if the rows are in the order of the networks'
        )
    elif not numbered or _numbers_are_ids(graphs, subjects, table, match):
        table = table.reset_index(names=[name or _INDEX for name in table.index.names], allow_duplicates=True)
        table = table.loc[:, ~table.columns.duplicated()]
    categorical = [str(name) for name, dtype in table.dtypes.items() if isinstance(dtype, pd.CategoricalDtype)]
    groups = listed(groups) + [name for name in categorical if name not in listed(numbers)]
    # The column of row numbers makes sure of a comma on each line, so that the separator is beyond doubt.
    table.reset_index(drop=True).to_csv(path := inputs.folder / "subjects.csv", quoting=csv.QUOTE_ALL, na_rep="")
    inputs.written.append(path)
    return {"subjects": path, "groups": groups or None, "numbers": numbers, "match": match}
