"""Turns functions into the commands by which a study names its own models and statistics."""

import inspect
import numbers
import re
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from ._binary import InputError
from ._fingerprint import Fingerprint
from ._inputs import Inputs, is_of
from ._runner import igraph_labels

Role = Literal["model", "statistic"]
# A worker on another machine may have its Python elsewhere.
_THIS_OR_ANY_PYTHON = ["sh", "-c", 'if [ -x "$0" ]; then exec "$0" "$@"; fi; exec python3 "$@"']
_VERTICES = "vertices.pickle"
_SIGNATURE = "a model must take n and a random generator before its parameters, as in def model(n, rng, p)"


def entries(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _parameters(function: Callable[..., Any]) -> list[dict[str, Any]]:
    """List the arguments after n and rng, but for those whose default is no number."""
    arguments = list(inspect.signature(function).parameters.values())
    if len(arguments) < 2 or (arguments[1].name != "rng" and "rng" in (argument.name for argument in arguments)):
        raise InputError(_SIGNATURE)
    parameters = []
    for argument in arguments[2:]:
        default = None if argument.default is argument.empty else argument.default
        is_number = isinstance(default, numbers.Real) and not isinstance(default, bool)
        if argument.kind not in (argument.VAR_KEYWORD, argument.VAR_POSITIONAL) and (
            is_number or argument.default is argument.empty
        ):
            parameters.append({"name": argument.name, "default": default, "integer": argument.annotation in (int, "int")})
    return parameters


def _vertices_of(graph: Any) -> list[tuple[Any, dict[Any, Any]]]:
    """List the vertices with their attributes, in the order in which the program is given them. A matrix may have none."""
    if is_of(graph, "networkx", "Graph"):
        return [(vertex, dict(attributes)) for vertex, attributes in graph.nodes(data=True)]
    if is_of(graph, "igraph", "Graph"):
        return list(zip(igraph_labels(graph), (vertex.attributes() for vertex in graph.vs)))
    if not isinstance(graph, pd.DataFrame):
        return []
    # The program matches the rows to the columns. Where they are named otherwise, it chooses the names.
    by_columns = set(map(str, graph.index)) == set(map(str, graph.columns))
    labels = {str(label): label for label in graph.index}
    return [(labels[str(label)], {}) for label in graph.columns] if by_columns else []


class Functions:
    """The functions of one call, pickled into its temporary folder.

    Attributes:
        models: The entries of the study's key `models`.
        fingerprints: One for each function.
    """

    def __init__(self, inputs: Inputs, know_vertices: bool = True) -> None:
        """The networks are to be written after the functions."""
        self._inputs, self._know_vertices = inputs, know_vertices
        self._named: list[tuple[Role, Callable[..., Any], str]] = []
        self._has_scripts = False
        self._tags: set[str] = set()
        self.models: list[Any] = []
        self.fingerprints: list[str] = []

    @property
    def consent(self) -> bool:
        """Passing a function allows it to run. That says nothing of a script beside it."""
        return bool(self.fingerprints) and not self._has_scripts

    def declare(self, models: Any) -> None:
        self.models += [self._entry(entry, "model") for entry in entries(models)]

    def statistics(self, statistics: Any) -> list[Any]:
        return [self._entry(entry, "statistic") for entry in entries(statistics)]

    def named(self, value: Any) -> Any:
        """Put a model's name in place of each function, at any depth."""
        if isinstance(value, Mapping):
            if callable(model := value.get("model")) and set(list(inspect.signature(model).parameters)[1:2]) & set(value):
                raise InputError(_SIGNATURE)
            return {key: self.named(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.named(item) for item in value]
        if not callable(value):
            return value
        for role, function, name in self._named:
            if role == "model" and (function is value or (inspect.ismethod(value) and function == value)):
                return name
        self.declare(value)
        return self.models[-1]["name"]

    def _entry(self, entry: Any, role: Role) -> Any:
        entry = {"command": entry} if callable(entry) else entry
        if not isinstance(entry, Mapping):
            return entry
        keys = {str(key).lower(): value for key, value in entry.items()}
        if not callable(function := keys.get("command")):
            self._has_scripts |= function is not None
            return entry
        name = keys.get("name") or self._new_name(function, role)
        self._named.append((role, function, name))
        if role == "model":
            own: dict[str, Any] = {"parameters": _parameters(function) or None}
        else:
            own = {"eigenvalues": "eigenvalues" in inspect.signature(function).parameters}
        return own | keys | {"name": name, "folder": self._inputs.folder} | self._command(function, role, name)

    def _new_name(self, function: Callable[..., Any], role: Role) -> str:
        written = getattr(getattr(function, "func", function), "__name__", "")
        stem = name = written.strip("_") if re.fullmatch(r"_*[A-Za-z]\w{0,36}", written, re.ASCII) else role
        number = 1
        while name in (taken for _, _, taken in self._named):
            name = f"{stem}{(number := number + 1)}"
        return name

    def _command(self, function: Callable[..., Any], role: Role, name: str) -> dict[str, Any]:
        import cloudpickle

        fingerprint = Fingerprint(function)
        absent = [module for module in fingerprint.modules if module.__name__ not in cloudpickle.list_registry_pickle_by_value()]
        for module in absent:
            cloudpickle.register_pickle_by_value(module)
        try:
            pickled = cloudpickle.dumps((function, fingerprint.sources))
        except Exception as error:
            raise InputError(f"the function {name} uses a value that cannot be sent to a worker: {error}") from error
        finally:
            for module in absent:
                cloudpickle.unregister_pickle_by_value(module)
        self.fingerprints.append(fingerprint.text)
        file = f"function-{len(self.fingerprints)}.pickle"
        (self._inputs.folder / file).write_bytes(pickled)
        shutil.copyfile(Path(__file__).with_name("_runner.py"), self._inputs.folder / "runner.py")
        python = [*([] if sys.platform == "win32" else _THIS_OR_ANY_PYTHON), sys.executable]
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        (self._inputs.folder / _VERTICES).touch()
        self._inputs.save_vertices = self._save_vertices if self._know_vertices else None
        command = [*python, "runner.py", role, name, file, _VERTICES, version]
        return {"command": command, "fingerprint": fingerprint.text, "vertices": self._know_vertices}

    def _save_vertices(self, graph: Any) -> str:
        import cloudpickle

        vertices = _vertices_of(graph)
        if (tag := Fingerprint(vertices).text) not in self._tags:
            self._tags.add(tag)
            with (self._inputs.folder / _VERTICES).open("ab") as file:
                cloudpickle.dump((tag, vertices), file)
        return tag
