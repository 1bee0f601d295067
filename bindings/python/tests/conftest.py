from pathlib import Path
from typing import Any

import pytest

import specgrid


@pytest.fixture(autouse=True)
def in_new_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def cohort() -> dict[str, Any]:
    """Six sparse and six dense graphs, under names that a shell, YAML, CSV or a file system would change."""
    names = ["007", "NA", "=1+1", "-x", 'a b,"c"', "d/e </f>", "é中😀", "TRUE", "no", "1e-3", "specgrid", "'@g"]
    return {name: specgrid.sample("er", 14, p=0.3 if i < 6 else 0.6, replicate=i) for i, name in enumerate(names)}
