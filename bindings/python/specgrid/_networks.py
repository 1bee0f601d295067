"""The commands that take networks."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar, Unpack

import numpy as np
import pandas as pd

from ._binary import InputError, Output, as_yaml, call, flags, listed
from ._functions import Functions
from ._inputs import Inputs, PathLike, is_path, temporary_inputs
from ._results import Comparison, Results, Table, UndrawnFigure, read_figures, read_frames, read_tables
from ._subjects import write_subjects

Names = str | Sequence[str] | None
Matrix = Literal["adjacency", "laplacian", "normalized-laplacian"]
Model = str | Mapping[str, Any] | Callable[..., Any]
Method = Literal["exact", "lanczos"] | None
_Function = TypeVar("_Function", bound=Callable[..., Any])


class Options(TypedDict, total=False):
    """
    Graphs:
        `graphs` is a networkx or igraph graph, a NumPy or SciPy matrix, a square data frame, or the path of a file or
        folder; a list of these; a dict or Series of them by name; or a 3-D array of matrices. Graphs are made simple and
        undirected, and a note says what that took.

    Options:
        weights: "keep" puts the weights in the matrix, and "ignore" does not. By default they are ignored.
        threshold: Keep the edges whose weight is above this.
        density: Keep this share of all pairs, the heaviest first. In `compare`, a list of either is a sweep.
        absolute: Drop the signs of the weights.
        drop_isolated: Leave out vertices without an edge.
        largest_component: Keep only the largest connected component.
        scale: What divides the eigenvalues, in `spectrum`, `distance` and `compare`. The default is "n", or "degree"
            where the networks compared differ much in size.
        columns: The ends of an edge in a table, and its weight. ["source", "target", NAME] takes the weights of a
            graph from the edge attribute NAME, in place of "weight".
        format: The format of files, where it is not detected. "bipartite" and "matrix" also apply to matrices.
        variable: The array, sheet or key to read from each file.
        threads: Threads that compute. The default is all cores.
        memory: The most memory to use, such as "8GiB".
        quiet: Show neither progress nor notes.

        Any other keyword goes to the program as a flag.

    Raises:
        InputError: An argument or a graph was refused.
        SpecgridError: The computation failed.
    """

    weights: Literal["keep", "ignore"]
    threshold: float | Sequence[float]
    density: float | Sequence[float]
    absolute: bool
    drop_isolated: bool
    largest_component: bool
    scale: Literal["n", "degree", "none"]
    columns: Sequence[str | int]
    format: str
    variable: str
    threads: int
    memory: str
    quiet: bool
    allow_commands: bool


def _documents_options(function: _Function) -> _Function:
    own, shared = (inspect.cleandoc(text or "") for text in (function.__doc__, Options.__doc__))
    function.__doc__ = f"{own}\n\n{shared}"
    return function


def _call(command: str, inputs: Inputs, networks: str, options: Options, **own: Any) -> Output:
    given: dict[str, Any] = dict(options)
    quiet = given.pop("quiet", False)
    return call([command, networks, *flags(**given, **own)], quiet, reword=inputs.reword)


def _table(command: str, graphs: Any, options: Options, figures: bool, **own: Any) -> Table:
    with temporary_inputs() as inputs:
        undrawn = inputs.folder / "figure" if figures else None
        networks = inputs.graphs(graphs, options.get("format"))
        tables, _ = read_frames(_call(command, inputs, networks, options, json=True, frames=True, undrawn=undrawn, **own).text)
        table = Table(next(iter(tables.values())))
        if undrawn:
            table.figures = UndrawnFigure(command, undrawn.read_bytes())
    return table


def _with_models(
    command: str, graphs: Any, models: Any, statistics: Any, figures: bool, out: PathLike | None, options: Options, **own: Any
) -> Results:
    with temporary_inputs() as inputs:
        functions = Functions(inputs, know_vertices=command == "null")
        own["candidate"] = [as_yaml(model) for model in listed(functions.named(models))]
        own["statistic"] = [as_yaml(statistic) for statistic in functions.statistics(statistics)]
        own["own_model"] = [as_yaml(model) for model in functions.models]
        if functions.consent:
            options = options | {"allow_commands": True}
        own |= {"out": out, "json": True, "frames": True, "summary": True, "plot": inputs.folder / "figures" if figures else None}
        output = _call(command, inputs, inputs.graphs(graphs, options.get("format")), options, **own)
        drawn = read_figures(inputs.folder / "figures")
    tables, text = read_frames(output.text)
    return Results(tables, drawn, text, output.notes, None if out is None else Path(out).absolute())


@_documents_options
def spectrum(
    graphs: Any,
    *,
    matrix: Matrix = "adjacency",
    spectrum: Method = None,
    seed: int | None = None,
    figures: bool = True,
    **options: Unpack[Options],
) -> Table:
    """Compute the eigenvalues and the spectral entropy of networks.

    Args:
        matrix: The matrix whose eigenvalues are taken.
        spectrum: "exact", or the approximate "lanczos". The default is exact up to 10,000 vertices.
        seed: The seed of an approximate spectrum.
        figures: Whether to draw the spectral densities.

    Returns:
        A row for each network. A cell of the column `eigenvalues` is an array, ascending and unscaled.
    """
    return _table("spectrum", graphs, options, figures, matrix=matrix, spectrum=spectrum, seed=seed)


@_documents_options
def distance(
    graphs: Any,
    *,
    square: Literal["l1-cdf", "l1-density", "jensen-shannon"] | None = None,
    matrix: Matrix = "adjacency",
    spectrum: Method = None,
    seed: int | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Compute the spectral distances between each two networks, which may differ in size.

    Args:
        square: Return this distance alone, as a square table.
        matrix, spectrum, seed: As in `spectrum`.

    Returns:
        A row for each pair, with `l1_cdf`, `l1_density`, `kl` and `jensen_shannon`. In `kl`, `network` is the observed one.
    """
    if square not in (None, "l1-cdf", "l1-density", "jensen-shannon"):
        raise InputError(f"square cannot be {square!r}: use one of the symmetric l1-cdf, l1-density and jensen-shannon")
    pairs = _table("distance", graphs, options, False, matrix=matrix, spectrum=spectrum, seed=seed)
    if square is None:
        return pairs
    count = math.isqrt(2 * len(pairs)) + 1
    names, upper = [pairs["network"].iloc[0], *pairs["reference"].iloc[: count - 1]], np.zeros((count, count))
    upper[np.triu_indices(count, 1)] = pairs[square.replace("-", "_")]
    return pd.DataFrame(upper + upper.T, index=names, columns=names)


@_documents_options
def dimension(graphs: Any, *, cutoff: float | None = None, figures: bool = True, **options: Unpack[Options]) -> Table:
    """Compute the spectral dimension of each network's largest component, which needs 50 vertices.

    Args:
        cutoff: The share of the eigenvalues to which the line is fitted.
        figures: Whether to draw the eigenvalues and their line.

    Returns:
        A row for each network.
    """
    return _table("dimension", graphs, options, figures, cutoff=cutoff)


@_documents_options
def fit(
    graphs: Any,
    models: Model | Sequence[Model] | None = None,
    *,
    criterion: Literal["l1-cdf", "l1-density", "kl", "likelihood"] | None = None,
    resamples: int | None = None,
    penalty: float = 0,
    seed: int = 1,
    matrix: Matrix = "adjacency",
    spectrum: Method = None,
    isolated: Literal["as-network", "keep"] | None = None,
    components: Literal["as-network", "keep"] | None = None,
    sides: Literal["as-network", "ignore", "two"] | None = None,
    figures: bool = True,
    out: PathLike | None = None,
    **options: Unpack[Options],
) -> Results:
    """Find the model and parameters that fit each network, and test the fit.

    Args:
        models: The candidates: names such as "er", or dicts such as {"model": "ws", "p": {"from": 0, "to": 0.5}}.
            A function may stand for a name, as in `run`. The default is er, grg, ws, ba and bm, and then the models that
            keep the network's degrees.
        criterion: What the fit minimises. By default that is "l1-cdf", and the features settle what it leaves open.
            "likelihood" adds probabilities of the models, and intervals.
        resamples: Graphs in each test. The default is 99, and 39 above 500 vertices.
        penalty: A distance added for each searched parameter when models are compared.
        seed: The seed of the simulated graphs.
        matrix, spectrum: As in `spectrum`, but the default is exact up to 2,500 vertices.
        isolated, components, sides: Whether the models' graphs are made like the network in having no isolated
            vertices, in being connected, and in being bipartite. By default they are.
        figures: Whether to draw each network against its fits.
        out: A folder in which to store the results, so that the same call resumes after an interrupt.

    Returns:
        The tables `networks`, with the model that is `selected` and its `p_value`; `models`, with a row for each
        network and candidate; `parameters`, with their estimates; and with bm or sbm `partitions`, with each vertex's block.
    """
    return _with_models(
        "fit",
        graphs,
        models,
        None,
        figures,
        out,
        options,
        criterion=criterion,
        resamples=resamples,
        penalty=penalty,
        isolated=isolated,
        components=components,
        sides=sides,
        seed=seed,
        matrix=matrix,
        spectrum=spectrum,
    )


@_documents_options
def null(
    graphs: Any,
    models: Model | Sequence[Model] | None = None,
    statistics: Model | Sequence[Model] | None = None,
    *,
    replicates: int = 999,
    seed: int = 1,
    matrix: Matrix = "adjacency",
    figures: bool = True,
    out: PathLike | None = None,
    **options: Unpack[Options],
) -> Results:
    """Test whether networks have more or less of something than the graphs of a null model.

    Args:
        models: The null models, as `fit` takes its candidates. The default is "degrees".
        statistics: Names such as "triangles", or functions as in `run`. The default is clustering, assortativity,
            path-length and modularity.
        replicates, seed: The number of graphs of each null model, and their seed.
        matrix: As in `spectrum`.
        figures: Whether to draw each null distribution with the network's value.
        out: A folder in which to store the results, so that the same call resumes after an interrupt.

    Returns:
        The table `nulls`, with a row for each network, model and statistic: the `observed` value, the null's `mean` and
        `sd`, `z`, and the two-sided `p_value` with Holm's correction over the statistics.
    """
    return _with_models(
        "null", graphs, models, statistics, figures, out, options, replicates=replicates, seed=seed, matrix=matrix
    )


@_documents_options
def compare(
    graphs: Any,
    subjects: Any = None,
    term: Names = None,
    *,
    adjust: Names = None,
    within: str | None = None,
    subject: Names = None,
    regions: bool = False,
    match: Names = None,
    groups: Names = None,
    numbers: Names = None,
    levels: Mapping[str, Sequence[Any]] | None = None,
    missing: str | float | Sequence[str | float] | None = None,
    missing_regions: Literal["drop", "isolate"] | None = None,
    drop_incomplete: bool = False,
    permutations: int = 9999,
    seed: int = 1,
    clusters: int | None = None,
    clustering: Literal["ward", "average", "complete", "k-medoids"] = "ward",
    correlate: str | None = None,
    between: str | None = None,
    pairs: str | None = None,
    autocorrelate: str | None = None,
    order: str | None = None,
    lags: int | None = None,
    distances: bool | None = None,
    matrix: Matrix = "adjacency",
    spectrum: Method = None,
    out: PathLike | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Test whether the networks of subjects differ by group or change with a number, and cluster them.

    Networks that carry weights need weights="keep" or weights="ignore".

    Args:
        subjects: A data frame or file with a row for each network, or just the group of each. Rows are matched to named
            networks by the column or index that holds their names, and to a list or an array in order. Where the pairing
            is in doubt, `match` must settle it. Without subjects, the networks are only clustered.
        term: The column to test, or an interaction such as "group:session". Each of a list is a test of its own.
        adjust: Covariates: columns, or density, edges, strength or vertices.
        within: The column of the pairs or strata within which subjects are compared.
        subject: The column that says who each network belongs to. The default is the id by which rows were matched.
        regions: Whether to test each vertex too, into the table `regions`.
        match: The columns that match rows to networks, or "order".
        groups, numbers: Columns to take as groups, as categorical ones are, or as numbers.
        levels: The groups of columns in their order, such as {"dose": ["low", "high"]}. Categories keep their own.
        missing: The codes for a missing value in the table, such as [-9999, "n/a"], in place of the usual ones.
        missing_regions: Whether regions that some networks lack are dropped from all, or stay as isolated vertices.
        drop_incomplete: Leave out, and name, the subjects that lack a network, a row or a value.
        permutations, seed: The number of random draws in each test, and their seed.
        clusters, clustering: The number of clusters, by default that with the best silhouettes, and the method.
        correlate, between, pairs: A statistic such as "largest", the column with the two lists between which it is
            correlated, and the column that pairs their networks.
        autocorrelate, order, lags: A statistic to correlate along a time series, the column of times, and the largest lag.
        distances: Whether to return the matrix of distances. The default is to do so for up to 2000 networks.
        matrix, spectrum: As in `spectrum`.
        out: A folder in which to keep the CSV files, figures and report.html.

    Returns:
        The `p_value` and `r_squared` of a single term, and tables such as `comparisons`, `features`, `pairs` and `positions`.
    """
    if term is None and not (subjects is None or is_path(subjects) or isinstance(subjects, pd.DataFrame)):
        term = "group"
    with temporary_inputs() as inputs:
        folder = inputs.folder / "results" if out is None else Path(out)
        own = dict(
            subjects=subjects,
            term=term,
            subject=",".join(map(str, listed(subject))) or None,
            regions=regions,
            match=match,
            groups=groups,
            numbers=numbers,
            levels=levels,
            adjust=adjust or None,
            within=within,
            missing=missing,
            missing_regions=missing_regions,
            drop_incomplete=drop_incomplete,
            permutations=permutations,
            seed=seed,
            clusters=clusters,
            clustering=clustering,
            correlate=correlate,
            between=between,
            pairs=pairs,
            autocorrelate=autocorrelate,
            order=order,
            lags=lags,
            distances=distances,
            matrix=matrix,
            spectrum=spectrum,
            out=folder,
        )
        networks = inputs.graphs(graphs, options.get("format"))
        output = _call("compare", inputs, networks, options, **write_subjects(inputs, graphs, own))
        kept = None if out is None else folder.absolute()
        return Comparison(read_tables(folder), read_figures(folder / "figures"), output.text, output.notes, kept)
