"""Runs studies, and reads their folders."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ._binary import InputError, as_yaml, call, flags
from ._functions import Functions
from ._inputs import Inputs, PathLike, is_path, own_names, temporary_inputs
from ._results import Results, read_figures, read_tables
from ._subjects import write_subjects


def _lowered(study: Mapping[str, Any]) -> dict[str, Any]:
    given = {str(key).lower(): value for key, value in study.items() if value is not None}
    return {key: list(value) if isinstance(value, Iterator) else value for key, value in given.items()}


def _with_files(study: Mapping[str, Any], inputs: Inputs, is_pilot: bool = False) -> dict[str, Any]:
    """Put files in place of the graphs and the subject table that are in memory."""
    keys = _lowered(study)
    networks = keys.get("networks", [])
    if own_names(networks) or not all(map(is_path, networks if isinstance(networks, list | tuple) else [networks])):
        keys["networks"] = inputs.graphs(networks, keys.get("format"))
    if isinstance(keys.get("pilot"), Mapping):
        keys["pilot"] = _with_files(keys["pilot"], inputs, is_pilot=True)
    if is_pilot or str(keys.get("kind")).lower() == "cohort":
        return write_subjects(inputs, networks, keys)
    return keys


def _with_commands(keys: dict[str, Any], functions: Functions) -> dict[str, Any]:
    """Put commands in place of the functions."""
    functions.declare(keys.get("models"))
    statistics = functions.statistics(keys.get("statistics"))
    others = functions.named({key: value for key, value in keys.items() if key not in ("models", "networks", "statistics")})
    own = {"models": functions.models or None, "statistics": statistics or None}
    return keys | others | own if functions.fingerprints else keys


def run(
    study: Mapping[str, Any] | PathLike,
    out: PathLike | None = None,
    *,
    threads: int | None = None,
    allow_commands: bool = False,
    quiet: bool = False,
    **options: Any,
) -> Results:
    """Run a study. The same call resumes it after an interrupt, and computes nothing once it is complete.

    >>> er = {"model": "er", "p": 0.1, "fit": {"against": "law"}}
    >>> run({"kind": "estimation", "n": [50, 100], "replicates": 200, "generate": er}).summary

    Args:
        study: The path of a study file, or a dict with the same keys. In a dict, paths start from the working folder,
            `networks` may hold graphs as `fit` takes them, and `subjects` may be a data frame, also in a `pilot`.
            A model may be a function of n, a NumPy generator and its parameters, which returns a graph, a matrix or edges.
            A statistic may be a function of a networkx graph, which returns a number or a dict of numbers.
        out: The output folder. The default is results/NAME. A dict without a `name` gets a folder for its content,
            so name it, or give `out`, to extend it later with more replicates or sizes.
        threads: Threads that compute here. The default is all cores.
        allow_commands: Run the commands that the study names for its own models and statistics. Functions run without it.
        quiet: Show neither progress nor notes.
        options: Any other flag of `specgrid run`, such as http=8080 or slurm_jobs=20.

    Returns:
        A data frame for each CSV file that has rows, and the figures.

    Raises:
        InputError: The study was refused, and nothing was computed.
        SpecgridError: The run failed, or some graphs gave no result. `read_results` then gives the others, and `failures`.
    """
    with temporary_inputs() as inputs:
        if isinstance(study, Mapping):
            keys = _lowered(study)
            functions = Functions(inputs)
            keys = _with_files(_with_commands(keys, functions), inputs)
            allow_commands |= functions.consent
            if out is None and "name" not in keys:
                # A changed function keeps its folder, so that it is refused as a changed script is.
                content = re.sub("|".join(functions.fingerprints), "", as_yaml(keys))
                out = Path("results", f"study-{inputs.digest(content)}")
            path, text = "-", as_yaml({"name": "study"} | keys)
        else:
            path, text = os.fspath(study), ""
        arguments = flags(out=out, threads=threads, allow_commands=allow_commands, **options)
        output = call(["run", *arguments, "--", path], quiet, text, inputs.reword)
    folder = Path(out or re.findall(r" folder=(\S+)$", "\n".join(output.log), re.MULTILINE)[-1]).absolute()
    return Results(read_tables(folder), read_figures(folder / "figures"), output.text, output.notes, folder)


def read_results(folder: PathLike, *, refresh: bool = False) -> Results:
    """Read the tables and figures in the output folder of `run` or `compare`.

    Args:
        folder: It need not hold its store, unless `refresh` is set.
        refresh: First write the files anew from the store, to see a run that is still going or was interrupted.
    """
    folder = Path(folder).absolute()
    text = call(["report", str(folder)], quiet=True).text if refresh else ""
    tables = read_tables(folder)
    if not tables and not refresh:
        raise InputError(f"{folder} holds no tables of specgrid's; for a run that has not ended, pass refresh=True")
    partial = any("run" in table and table["run"].eq("partial").any() for table in tables.values())
    return Results(tables, read_figures(folder / "figures"), text or ("Partial results" if partial else "Results"), [], folder)
