import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
import zipfile
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import specgrid


def test_a_dict_means_what_the_study_file_does() -> None:
    Path("study.yaml").write_text(
        "{kind: statistics, name: 'no', seed: 9007199254740993, replicates: 3, n: [20, 30], statistics: triangles, generate: ["
        "{model: er, p: [1e-5, 0.1, 4/n]}, {model: bm, sizes: [5, 6], within: 0.7, between: [[0, 0.1], [0.1, 0]]}]}"
    )
    expected = specgrid.run("study.yaml", "-from file")
    generate = (
        {"model": "er", "p": [1e-5, np.float64(0.1), "4/n"]},
        {"model": "bm", "sizes": np.array([5, 6]), "within": 0.7, "between": np.array([[0, 0.1], [0.1, 0]])},
    )
    study = {"kind": "statistics", "name": "no", "seed": np.int64(2**53 + 1), "replicates": 3.0, "n": range(20, 40, 10)}
    results = specgrid.run(study | {"statistics": "triangles", "generate": generate, "test": None})
    assert len(results.statistics) == 7 and results.folder == Path("results/no").absolute()
    assert isinstance(results.values, pd.DataFrame) and results.values.equals(expected["values"])
    assert specgrid.read_results("results/no").statistics.equals(expected.statistics)
    with pytest.raises(specgrid.InputError, match=r'^unknown key "replicats"'):
        specgrid.run({"kind": "density", "replicats": 1})


def test_a_study_of_graphs_in_memory_is_found_again_and_replaces_no_file(
    cohort: dict[str, Any], capsys: pytest.CaptureFixture[str]
) -> None:
    subjects = pd.DataFrame({"id": list(cohort), "y": ["n", "y"] * 6})
    study = {"kind": "cohort", "networks": cohort, "subjects": subjects, "tests": "y", "permutations": 99}
    first, again = specgrid.run(study, quiet=True), specgrid.run(study)
    assert re.search(r"graphs=(\d+) stored=\1", capsys.readouterr().err)
    assert again.comparisons.equals(first.comparisons) and sorted(first.positions.network) == sorted(cohort)
    assert specgrid.run(study | {"networks": dict(zip(cohort, reversed(cohort.values())))}).folder != first.folder
    labelled = [
        {name: nx.to_pandas_adjacency(graph).rename(index=f, columns=f) for name, graph in cohort.items()} for f in (str, hex)
    ]
    assert len({specgrid.run(study | {"networks": networks}, quiet=True).folder for networks in labelled}) == 2
    Path("summary.csv").write_text("mine")
    with pytest.raises(specgrid.InputError, match="did not write this file"):
        specgrid.run(study, ".")
    assert Path("summary.csv").read_text() == "mine"


def test_a_study_and_its_pilot_follow_the_order_of_categories(cohort: dict[str, Any]) -> None:
    subjects = pd.DataFrame({"id": list(cohort), "dose": pd.Categorical(["low"] * 6 + ["high"] * 6, ["low", "high"])})
    data = {"networks": cohort, "subjects": subjects}
    tested = specgrid.run({"kind": "cohort", "tests": [{"term": "dose"}], "permutations": 19} | data, quiet=True)
    assert list(tested.group_means.group.unique()) == ["low", "high"]
    power = specgrid.run(
        {"kind": "power", "pilot": data | {"term": "dose"}, "subjects": [10], "replicates": 50}, quiet=True
    ).power
    assert power[["first", "second", "n"]].to_numpy().tolist() == [["low", "high", 14]] and power.rate[0] > 0.8


def test_a_released_folder_opens_with_its_types_and_without_the_users_files() -> None:
    with zipfile.ZipFile(Path(__file__).parents[3] / "cmd/specgrid/e2e/testdata/format2/cohort.tables.zip") as archive:
        archive.extractall()
    written = {path.stem.replace("-", "_") for path in Path().glob("*.csv") if len(path.read_text().splitlines()) > 1}
    Path("copy.csv").write_bytes(Path("positions.csv").read_bytes())
    results = specgrid.read_results(".")
    assert set(results) == written and results.distances.shape == (12, 12)
    assert list(results.positions.select_dtypes("integer")) == ["cluster", "vertices", "edges"]
    assert results.silhouettes.chosen.dtype == bool and set(results.comparisons.within) == {"", "pair"}


@pytest.mark.skipif(sys.platform == "win32", reason="it needs signals")
def test_an_interrupt_stops_the_program_and_its_workers_and_the_run_resumes(tmp_path: Path) -> None:
    # The model draws three graphs, and then waits for the file `go`.
    Path("model.sh").write_text(f"""cd {shlex.quote(str(tmp_path))}
        while read -r n seed; do
            [ $((count += 1)) -le 3 ] || until [ -e go ]; do echo $$ $PPID >p; mv p pids; sleep 0.1; done
            printf 'graph %s\\n0 1\\nend\\n' ${{seed#seed=}}
        done""")
    study = {"kind": "statistics", "n": 4, "replicates": 1000, "statistics": "edges", "generate": {"model": "mine"}}
    study["models"] = {"name": "mine", "command": ["sh", "model.sh"]}

    def interrupt() -> None:
        while not (tmp_path / "pids").exists():
            time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        specgrid.run(study, "out", threads=1, allow_commands=True)
    for pid in Path("pids").read_text().split():
        assert subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True).stdout.strip()[:1] in (b"", b"Z")
    assert "partial" in repr(specgrid.read_results("out", refresh=True)).lower()
    Path("go").touch()
    assert list(specgrid.run(study, "out", allow_commands=True).statistics.replicates) == [1000]


def test_warnings_get_through_when_progress_does_not(capsys: pytest.CaptureFixture[str]) -> None:
    output = specgrid._binary.Output(quiet=True)
    output.take("time=2026-01-01T00:00:00 level=INFO msg=progress done=1")
    with pytest.warns(specgrid.SpecgridWarning, match="^lost a worker name=a$"):
        output.take('time=2026-01-01T00:00:00 level=WARN msg="lost a worker" name=a')
    assert capsys.readouterr().err == ""
