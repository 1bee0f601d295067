import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import specgrid

COHORTS = Path(__file__).parents[4] / "shared" / "cohorts"
pytestmark = pytest.mark.skipif(not COHORTS.is_dir(), reason="it needs ../shared/cohorts")


def results(name: str, in_memory: dict[str, Any], **options: Any) -> tuple[Any, list[specgrid.Comparison]]:
    """Return what the shell prints, and the comparisons from files and from memory."""
    table, options = COHORTS / f"{name}-participants.csv", options | {"weights": "keep", "permutations": 199}
    flags = [f"--{key}={value}" for key, value in options.items()]
    printed = subprocess.check_output(
        [specgrid.find_binary(), "compare", COHORTS / name, f"--subjects={table}", "--json", *flags]
    )
    calls = [(COHORTS / name, table), (in_memory, pd.read_csv(table))]
    return json.loads(printed), [specgrid.compare(*call, quiet=True, **options) for call in calls]


def test_the_voles_interaction_is_that_of_the_shell() -> None:
    scans = {path.stem: np.loadtxt(path, delimiter=",") for path in sorted((COHORTS / "voles").iterdir())}
    printed, comparisons = results("voles", scans, term="Sex:Session")
    assert (printed["subjects"], printed["networks"]) == (32, 92)
    for result in comparisons:
        assert (result.p_value, result.r_squared) == (printed["p_value"], printed["r_squared"])


def test_the_regions_of_the_mice_are_those_of_the_shell() -> None:
    mice = {}
    for path in sorted((COHORTS / "mice").iterdir()):
        first, second, weights = np.loadtxt(path).T
        matrix = np.zeros((332, 332))
        matrix[first.astype(int), second.astype(int)] = weights
        mice[path.name] = pd.DataFrame(matrix).rename(index=str, columns=str)
    printed, comparisons = results("mice", mice, term="genotype", regions=True)
    expected = pd.DataFrame(printed["regions"])[["region", "feature", "effect", "p_value"]]
    assert len(expected) == 4 * 332
    for result in comparisons:
        assert result.regions[expected.columns].equals(expected)
