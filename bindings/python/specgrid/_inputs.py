"""Writes graphs from memory to files, in formats that their first bytes identify."""

import base64
import hashlib
import json
import numbers
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ._binary import InputError

PathLike = str | os.PathLike[str]
_NO_MATRIX = "a data frame needs numbers in every column; for a list of edges, use networkx.from_pandas_edgelist()"
_ABSENT: Any = object()


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_of(value: object, module: str, kind: str) -> bool:
    """Test a type without importing its library: if that is not loaded, the value is none of its."""
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def _is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(value))


def _is_graph(value: object) -> bool:
    return (
        isinstance(value, np.ndarray | pd.DataFrame)
        or is_of(value, "networkx", "Graph")
        or is_of(value, "igraph", "Graph")
        or _is_sparse(value)
    )


def _layers(stack: Any) -> Any:
    first, second, third = stack.shape
    if first == second == third:
        raise InputError(
            f"an array of shape {stack.shape} could be a stack along its first axis or its last: pass a list of matrices"
        )
    return np.moveaxis(stack, 2, 0) if first == second else stack


def has_row_numbers(table: Any) -> bool:
    """Tell whether an index may hold only the places that its rows once had."""
    return not any(table.index.names) and pd.api.types.is_integer_dtype(table.index)


def is_counting(index: Any) -> bool:
    """Tell whether an index is 0, 1, 2, ..., as pandas makes it where it is given none."""
    return bool(index.equals(pd.RangeIndex(len(index))))


def own_names(graphs: Any) -> list[tuple[str, Any]]:
    """List the graphs by name, if they were given any. A column of paths is a list of files, which have their own."""
    if isinstance(graphs, tuple) and hasattr(graphs, "_asdict"):
        graphs = graphs._asdict()
    if isinstance(graphs, pd.Series) and has_row_numbers(graphs) and all(map(is_path, graphs)):
        return []
    return [(str(name), graph) for name, graph in graphs.items()] if isinstance(graphs, Mapping | pd.Series) else []


def _named(graphs: Any) -> Sequence[tuple[str | None, Any]]:
    """List the graphs with their names. Those without one are numbered like the graphs of one file, and a path needs none."""
    if isinstance(graphs, np.ndarray) and graphs.ndim == 3:
        graphs = _layers(graphs)
    elif is_path(graphs):
        return [(None, graphs)]
    elif named := own_names(graphs):
        return named
    elif isinstance(graphs, set | frozenset):
        raise InputError("a set of networks has neither names nor an order: pass a dict or a list")
    elif _is_graph(graphs) or not isinstance(graphs, Iterable):
        return [("graph", graphs)]
    return [(None if is_path(graph) else f"graph#{place}", graph) for place, graph in enumerate(graphs, 1)]


def _write_node_link(path: Path, vertices: list[Any], ends: Any, attributes: dict[Any, list[Any]], directed: bool) -> None:
    """Keep the vertices' names and the edges' attributes, so that the program reads the graph as it would its file.

    `ends` has the places of both ends of each edge. An attribute that an edge lacks is `_ABSENT`.
    """
    ids = list(map(str, vertices))
    if "" in ids or len(set(ids)) < len(ids):
        ids = list(map(str, range(len(ids))))
    packed = {
        "ids": ids,
        "ends": _packed(ends, "<i4"),
        "attributes": [_attribute(str(name), values) for name, values in attributes.items()],
    }
    path.write_text(json.dumps({"directed": directed, "specgrid_columns": packed}), "utf-8")


def _packed(values: Any, dtype: str) -> str:
    return base64.b64encode(np.asarray(values, dtype).tobytes()).decode()


def _attribute(name: str, values: list[Any]) -> dict[str, Any]:
    if all(issubclass(kind, numbers.Real | np.bool_) for kind in set(map(type, values))):
        return {"name": name, "numbers": _packed(values, "<f8")}
    texts = [None if x is _ABSENT else repr(float(x)) if isinstance(x, numbers.Real | np.bool_) else str(x) for x in values]
    return {"name": name, "texts": texts}


def _networkx_edges(graph: Any) -> tuple[Any, dict[Any, list[Any]]]:
    """List the ends and the attributes, avoiding loops in Python, which would take longer than the spectrum."""
    place = {vertex: i for i, vertex in enumerate(graph)}
    if graph.is_multigraph():
        edges = list(graph.edges(data=True))
        ends, data = np.array([(place[u], place[v]) for u, v, _ in edges]), [edge[2] for edge in edges]
    else:
        lists = dict(graph.adjacency())
        sources = np.repeat([place[vertex] for vertex in lists], list(map(len, lists.values())))
        targets = np.fromiter(map(place.__getitem__, chain.from_iterable(lists.values())), int, len(sources))
        listed = (sources <= targets) | graph.is_directed()
        ends, data = np.column_stack([sources[listed], targets[listed]]), []
        if any(chain.from_iterable(neighbors.values() for neighbors in lists.values())):
            data = list(compress(chain.from_iterable(neighbors.values() for neighbors in lists.values()), listed.tolist()))
    return ends, {name: [edge.get(name, _ABSENT) for edge in data] for name in dict.fromkeys(chain.from_iterable(data))}


def _write_graph(stem: Path, name: str, graph: Any) -> Path:
    if is_of(graph, "networkx", "Graph"):
        _write_node_link(path := stem.with_suffix(".json"), list(graph), *_networkx_edges(graph), graph.is_directed())
    elif is_of(graph, "igraph", "Graph"):
        vertices = graph.vs["name"] if "name" in graph.vs.attributes() else list(range(graph.vcount()))
        ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), int)
        attributes = {key: graph.es[key] for key in graph.es.attributes()}
        _write_node_link(path := stem.with_suffix(".json"), vertices, ends, attributes, graph.is_directed())
    elif _is_sparse(graph):
        sys.modules["scipy.sparse"].save_npz(path := stem.with_suffix(".npz"), graph.tocsr(), compressed=False)
    else:
        np.save(path := stem.with_suffix(".npy"), _dense(name, graph))
    return path


def _labels(graph: Any) -> dict[str, list[str]]:
    """Return the names of a matrix, by which the program matches its rows to its columns."""
    if not isinstance(graph, pd.DataFrame) or all(map(is_counting, graph.axes)):
        return {}
    return {"rows": list(map(str, graph.index)), "columns": list(map(str, graph.columns))}


def _dense(name: str, matrix: Any) -> Any:
    if isinstance(matrix, pd.DataFrame):
        try:
            matrix = matrix.to_numpy(float, na_value=np.nan)
        except (TypeError, ValueError):
            raise InputError(f"{name}: {_NO_MATRIX}") from None
    if not isinstance(matrix, np.ndarray):
        raise TypeError(
            f"{name} is a {type(matrix).__name__}: pass a networkx or igraph graph, a NumPy or SciPy matrix, or a path"
        )
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(f"{name} is no matrix of real numbers: it has the shape {matrix.shape} and the type {matrix.dtype}")
    return np.ma.filled(matrix.astype(float, copy=False), np.nan)


class Inputs:
    """The files of one call, in a temporary folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._names: dict[str, str] = {}
        self._entries: list[dict[str, Any]] = []
        self.written: list[Path] = []
        # Where functions are to know the vertices of a graph, this saves them and returns the tag to find them by.
        self.save_vertices: Callable[[Any], str] | None = None

    def graphs(self, graphs: Any, file_format: str | None) -> str:
        """Return a file that stands for the graphs."""
        entries = self._entries = []
        for name, graph in _named(graphs):
            if name == "":
                raise InputError("the name of a network is empty")
            about: dict[str, Any] = _labels(graph)
            if name is not None and not is_path(graph):
                if file_format not in (None, "bipartite", "matrix" if hasattr(graph, "shape") else None):
                    raise InputError(f"format={file_format!r} is for files, and {name} is in memory")
                self.written.append(_write_graph(self.folder / str(len(entries)), name, graph))
                if self.save_vertices and file_format != "bipartite":
                    about["tag"] = self.save_vertices(graph)
                graph = self.written[-1]
            if name is not None:
                self._names[os.fspath(graph)] = name
            entries.append({"path": os.fspath(graph), "name": name} | about)
        if not entries:
            raise InputError("there are no networks")
        path = self.folder / "graphs.specgrid-list.json"
        path.write_text(json.dumps(entries), "utf-8")
        return str(path)

    def reword(self, message: str) -> str:
        """Put a graph's name in place of its temporary file, and drop line numbers in text that the user has not seen."""
        pattern = re.escape(f"{self.folder}{os.sep}") + r"\d+\.\w+"
        message = re.sub(rf"({pattern})(:\d+)?", lambda found: self._names.get(found[1], found[1]), message)
        return re.sub(r"^specgrid: -(:\d+)?: ", "specgrid: ", message)

    def digest(self, text: str) -> str:
        """Tell one study from another by its text and all that was written for it."""
        digest = hashlib.sha256(json.dumps([text, self._entries]).replace(self.folder.name, "").encode())
        for path in self.written:
            digest.update(path.read_bytes())
        return digest.hexdigest()[:8]


@contextmanager
def temporary_inputs() -> Iterator[Inputs]:
    with tempfile.TemporaryDirectory(prefix="specgrid-") as folder:
        yield Inputs(Path(folder))
