"""Answers the program's requests with a pickled function. It travels to workers alone, so it imports nothing of the package."""

import linecache
import numbers
import os
import pickle
import random
import re
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np


class Vertex(NamedTuple):
    """A vertex of the user's network, which has its place there, and its number in the program's graphs."""

    place: int
    number: int
    label: Any
    attributes: dict[Any, Any]


# They are in the order of their places.
Vertices = list[Vertex]


def _read_vertices(header: str, requests: Iterator[str], saved: dict[str, list[Any]]) -> Vertices:
    """Take what the user's graph says of each vertex, or else its name in the file, or else its place."""
    _, count, *tag = header.split()
    rows = [next(requests).split() for _ in range(int(count))]
    places = [int(row[0]) for row in rows]
    if own := saved.get("".join(tag)):
        labelled = [own[place] for place in places]
    else:
        labelled = [(label, {}) for label in _labels([unquote(row[1]) if row[1:] else None for row in rows], places)]
    return sorted(Vertex(place, number, *labelled[number]) for number, place in enumerate(places))


def _labels(names: list[str | None], places: list[int]) -> list[Any]:
    """Names are integers if all can be. A vertex without a name of its own among named ones gets no number as its label."""
    if not any(names):
        return places
    whole = all(name is None or re.fullmatch(r"0|-?[1-9][0-9]*", name) for name in names)
    uses = Counter(names)
    return [
        f"{name or ''} (vertex {place + 1})".lstrip() if name is None or uses[name] > 1 else int(name) if whole else name
        for name, place in zip(names, places)
    ]


def _matrix_edges(matrix: Any, n: int) -> list[Any]:
    if matrix.shape != (n, n):
        raise ValueError(f"the model returned a matrix of shape {matrix.shape} for n = {n}")
    rows, columns = matrix.nonzero()
    above, below = rows < columns, rows > columns
    if above.any() and below.any() and abs(matrix.astype(float) - matrix.T).max() > 1e-9 * abs(matrix).max():
        raise ValueError("the model returned a matrix that is neither symmetric nor triangular")
    listed = above if above.any() else below
    rows, columns = rows[listed], columns[listed]
    weights = np.asarray(matrix[rows, columns], float).ravel() if len(rows) else np.ones(0)
    return list(zip(rows.tolist(), columns.tolist(), *([weights.tolist()] if (weights != 1).any() else [])))


def igraph_labels(graph: Any) -> list[Any]:
    """Return the names of the vertices if they tell them apart, or else their indexes."""
    names = graph.vs["name"] if "name" in graph.vs.attributes() else []
    return list(names) if len(set(names)) == graph.vcount() else list(range(graph.vcount()))


def _places(labels: Collection[Any], n: int, known: Vertices) -> dict[Any, int]:
    """Match the vertices of a model to those of the network by their labels, or else by their numbers or their order."""
    as_texts = {str(vertex.label): i for i, vertex in enumerate(known)}
    if all(str(label) in as_texts for label in labels):
        return {label: as_texts[str(label)] for label in labels}
    if len(labels) > n:
        raise ValueError(f"the model returned a graph of {len(labels)} vertices for n = {n}")
    return {label: i for i, label in enumerate(range(n) if set(labels) <= set(range(n)) else labels)}


def _graph_edges(graph: Any, n: int, known: Vertices) -> list[Any]:
    """Make a graph simple, as the program does a network: loops go, and the weights of parallel edges add up."""
    if graph.is_directed():
        raise ValueError("the model returned a directed graph: make it undirected")
    if hasattr(graph, "get_edgelist"):
        vertices, weights = igraph_labels(graph), graph.es["weight"] if graph.is_weighted() else [None] * graph.ecount()
        triples = [(vertices[u], vertices[v], weight) for (u, v), weight in zip(graph.get_edgelist(), weights)]
    else:
        vertices, triples = graph.nodes, graph.edges(data="weight")
    place = _places(vertices, n, known)
    edges: dict[tuple[int, int], float] = {}
    weighted = False
    for u, v, weight in triples:
        if u != v:
            i, j = place[u], place[v]
            ends, weighted = (i, j) if i < j else (j, i), weighted or weight is not None
            edges[ends] = edges.get(ends, 0) + (1 if weight is None else weight)
    return [(*ends, weight) for ends, weight in edges.items()] if weighted else list(edges)


def _frame_edges(frame: Any, n: int, known: Vertices) -> list[Any]:
    if set(frame.index) == set(frame.columns):
        frame = frame.loc[:, frame.index]
    # pandas numbers the rows of a bare matrix.
    labels = list(frame.index) if type(frame.index).__name__ != "RangeIndex" else None
    edges = _matrix_edges(frame.to_numpy(float), n)
    return _relabelled(edges, dict(enumerate(map(_places(labels, n, known).get, labels)))) if labels else edges


def _listed_edges(edges: list[Any], n: int, known: Vertices) -> list[Any]:
    """The ends are places from 0, or labels if they cannot be."""
    ends = dict.fromkeys(end for edge in edges for end in edge[:2])
    labels = [vertex.label for vertex in known]
    if set(labels) == set(range(n)) and labels != list(range(n)):
        raise ValueError(
            "the model returned edges whose ends could be labels or places, since the network's vertices are numbered "
            "out of order: return a graph for labels, or a matrix for places"
        )
    if ends.keys() <= set(range(n)):
        return edges
    if not all(isinstance(end, numbers.Real) for end in ends) or ends.keys() <= set(labels):
        return _relabelled(edges, _places(ends, n, known))
    if any(end % 1 for end in ends):
        raise ValueError("the model returned edges whose ends are not whole numbers")
    return edges  # The program names the end that is out of range.


def _relabelled(edges: list[Any], labels: Mapping[Any, Any]) -> list[Any]:
    return [(labels.get(u, u), labels.get(v, v), *weight) for u, v, *weight in edges]


def edge_lines(drawn: Any, n: int, known: Vertices) -> Iterator[str]:
    """Spell the edges of a graph, a matrix, or a list of pairs or of triples with weights."""
    if hasattr(drawn, "is_directed"):
        edges = _graph_edges(drawn, n, known)
    elif hasattr(drawn, "tocsr"):
        edges = _matrix_edges(drawn.tocsr(), n)
    elif hasattr(drawn, "columns") and drawn.shape == (n, n):
        edges = _frame_edges(drawn, n, known)
    elif drawn is None:
        raise ValueError("the model returned None: return a graph, a matrix or edges")
    else:
        rows = np.asarray(drawn).tolist() if hasattr(drawn, "shape") and drawn.shape != (n, n) else drawn
        rows = rows if hasattr(rows, "shape") else list(map(tuple, rows))
        widths = {n} if hasattr(rows, "shape") else set(map(len, rows))
        is_edges = widths in (set(), {2}, {3}) and (len(rows), widths) != (n, {n})
        edges = _listed_edges(rows, n, known) if is_edges else _matrix_edges(np.asarray(rows), n)
    if known:
        edges = _relabelled(edges, {i: vertex.number for i, vertex in enumerate(known)})
    return map(("%d %d %.17g" if edges and len(edges[0]) == 3 else "%d %d").__mod__, edges)


def _draw(function: Callable[..., Any], request: dict[str, Any], known: Vertices) -> list[str]:
    n, seed = request.pop("n"), request.pop("seed")
    return [f"graph {seed}", *edge_lines(function(n, np.random.default_rng(seed), **request), n, known)]


def _measure(
    function: Callable[..., Any], name: str, request: dict[str, Any], requests: Iterator[str], known: Vertices
) -> list[str]:
    import networkx

    rows = [next(requests).split() for _ in range(request["edges"])]
    eigenvalues = np.array([next(requests) for _ in range(request["eigenvalues"])], float)
    graph = networkx.Graph()
    graph.add_nodes_from([(vertex.label, vertex.attributes) for vertex in known] or range(request["n"]))
    names = {vertex.number: vertex.label for vertex in known} or range(request["n"])
    graph.add_edges_from((names[int(u)], names[int(v)], {"weight": float(weight[0])} if weight else {}) for u, v, *weight in rows)
    result = function(graph, eigenvalues=eigenvalues) if len(eigenvalues) else function(graph)
    values = result if isinstance(result, Mapping) else {name: result}
    return [f"values {request['seed']}", *(f"{key} {None if x is None else float(x)}" for key, x in values.items())]


def main(role: str, name: str, path: str, vertices_path: str, version: str) -> None:
    if version != (own := f"{sys.version_info.major}.{sys.version_info.minor}"):
        sys.exit(f"the function {name} comes from Python {version}, and {sys.executable} is {own}: use the same version")
    # What the function prints must not pass for an answer, and what it reads must not take a request.
    requests, answers = open(os.dup(0)), open(os.dup(1), "w")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with open(path, "rb") as file:
        function, sources = pickle.load(file)
    saved: dict[str, list[Any]] = {}
    with open(vertices_path, "rb") as file:
        while file.peek(1):
            saved.update([pickle.load(file)])
    for filename, lines in sources.items():
        linecache.cache[filename] = (0, None, [lines.get(i + 1, "\n") for i in range(max(lines))], filename)
    for line in requests:
        known: Vertices = []
        if line.startswith("vertices "):
            known, line = _read_vertices(line, requests, saved), next(requests)
        request: dict[str, Any] = {key: float(text) for key, text in (field.split("=") for field in line.split())}
        request = {key: int(x) if x.is_integer() else x for key, x in request.items()}
        random.seed(request["seed"])
        np.random.seed(request["seed"])
        try:
            answer = _draw(function, request, known) if role == "model" else _measure(function, name, request, requests, known)
        except Exception as error:
            frames = error.__traceback__
            while frames and frames.tb_frame.f_globals is globals():
                frames = frames.tb_next
            sys.exit("".join(traceback.format_exception(type(error), error, frames)))
        print("\n".join([*answer, "end"]), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
