"""Times users' own jobs against what they would write with NumPy, pandas, SciPy or igraph, and prints Markdown.

Run it from the root of the repository after `make build`, with nothing else running. Times are CPU seconds on one thread,
the least of a few turns, and the peers' leave out Python's start-up.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"
BINARY = os.environ.setdefault("SPECGRID_BINARY", str(Path("bin/specgrid").absolute()))
sys.path.insert(0, "bindings/python")

import igraph  # noqa: E402
import networkx as nx  # noqa: E402
import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
import scipy.io  # noqa: E402
import scipy.sparse  # noqa: E402
import scipy.spatial  # noqa: E402
import scipy.stats  # noqa: E402

import specgrid  # noqa: E402

Work = Callable[[], object]
Job = tuple[str, str, Work, Work]
eigvalsh = np.linalg.eigvalsh
random = np.random.default_rng(1)
spectrum = partial(specgrid.spectrum, threads=1, quiet=True)


def cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(work: Work, clock: Callable[[], float] = cpu) -> float:
    """Return the least time of three turns, or of more if they are short."""
    times: list[float] = []
    while len(times) < 3 or (len(times) < 20 and sum(times) < 1):
        began = clock()
        work()
        times.append(clock() - began)
    return min(times)


def shell(*arguments: object, threads: int = 1) -> Work:
    command = [BINARY, *map(str, arguments), f"--threads={threads}"]
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def connectome(n: int) -> Any:
    matrix = np.corrcoef(random.normal(size=(n, 120)))
    np.fill_diagonal(matrix, 0)
    return matrix


def folder_of(path: Path, count: int, n: int, extension: str, save: Callable[[Path, Any], object]) -> list[Path]:
    path.mkdir()
    files = [path / f"sub-{i}.{extension}" for i in range(count)]
    for file in files:
        save(file, connectome(n))
    return files


def save_csv(path: Path, matrix: Any, digits: str = "%.6f") -> None:
    path.write_text((",".join([digits] * len(matrix)) + "\n") * len(matrix) % tuple(matrix.ravel().tolist()))


def each(files: list[Any], load: Callable[[Any], Any]) -> Work:
    return lambda: [eigvalsh(load(file)) for file in files]


def edge_list(path: Path, rows: int, prefix: str = "") -> Path:
    ends = pd.DataFrame(random.integers(rows // 10, size=(rows, 2)), columns=["source", "target"])
    (prefix + ends.astype(str)).to_csv(path, index=False)
    return path


def reading(work: Path, path: Path) -> Work:
    subprocess.run(["go", "build", "-o", work / "reading", "./scripts/bench/reading"], check=True)
    return lambda: subprocess.run([work / "reading", "-read", path], check=True, stdout=subprocess.DEVNULL)


def symmetric_matrix(path: Path) -> Any:
    ends = pd.read_csv(path).to_numpy()
    matrix = scipy.sparse.csr_array((np.ones(len(ends)), ends.T), shape=(ends.max() + 1,) * 2)
    return matrix + matrix.T


def spectra_in(folder: Path, *flags: str, threads: int = 1) -> Work:
    return shell("spectrum", folder, "--weights=keep", "--json", *flags, threads=threads)


def usual_jobs(work: Path) -> Iterator[Job]:
    files = folder_of(work / "npy", 300, 400, "npy", np.save)
    yield "`spectrum`, 300 .npy matrices of 400 × 400", "`np.load`", spectra_in(work / "npy"), each(files, np.load)
    for name, digits, count in (("6 decimals", "%.6f", 60), ("19 digits", "%.18e", 30)):
        files = folder_of(work / name, count, 400, "csv", partial(save_csv, digits=digits))
        peer = each(files, partial(np.loadtxt, delimiter=","))
        yield f"`spectrum`, {count} such matrices as CSV with {name}", "`np.loadtxt`", spectra_in(work / name), peer
    edges = edge_list(work / "edges.csv", 3_000_000)
    yield "Reading an edge list of 3 million rows", "`read_csv`, SciPy", reading(work, edges), lambda: symmetric_matrix(edges)
    stack = np.array([connectome(200) for _ in range(300)])
    yield "Python, an array of 300 × 200 × 200", "`eigvalsh`", lambda: spectrum(stack, weights="keep"), lambda: eigvalsh(stack)
    graphs = [nx.fast_gnp_random_graph(100, 0.1, seed) for seed in range(1000)]
    yield (
        "Python, 1000 NetworkX graphs of 100 vertices",
        "`to_numpy_array`",
        lambda: spectrum(graphs),
        each(graphs, nx.to_numpy_array),
    )
    yield "Python, one such graph", "`to_numpy_array`", lambda: spectrum(graphs[0]), each(graphs[:1], nx.to_numpy_array)


def laplacian(path: Path) -> Any:
    weights = np.abs(np.load(path))
    return np.diag(weights.sum(1)) - weights


def strongest(path: Path) -> Any:
    weights = np.load(path)
    return (weights >= np.quantile(weights[np.triu_indices(len(weights), 1)], 0.9)).astype(float)


def distances(files: list[Path]) -> Any:
    """The one of the four distances that SciPy has."""
    spectra = [eigvalsh(np.load(file)) for file in files]
    return [scipy.stats.wasserstein_distance(a, b) for a, b in combinations(spectra, 2)]


def regions(files: list[Path]) -> Any:
    """Spectra, and permutation tests of their distances and of the four features of each vertex. `compare` tests more."""
    spectra, features = [], []
    for file in files:
        a = np.abs(np.load(file))
        square = a @ a
        spectra.append(eigvalsh(a))
        features.append(np.r_[a.sum(1), np.diag(square) ** 0.5, np.cbrt((square * a).sum(1)), (square**2).sum(1) ** 0.25])
    groups = random.permuted(np.tile(np.arange(len(files)) % 2 - 0.5, (9999, 1)), axis=1)
    return permanova(spectra, groups), np.abs(groups @ scipy.stats.zscore(features)).max(1)


def permanova(spectra: list[Any], groups: Any) -> Any:
    """Return the sum of squares between two groups, for each row of groups."""
    squares = scipy.spatial.distance.squareform(scipy.spatial.distance.pdist(spectra, "cityblock")) ** 2
    return -((groups @ squares) * groups).sum(1)


def save_edges(path: Path, matrix: Any) -> None:
    """Write the positive weights as counts, as tractography does."""
    sources, targets = np.nonzero(np.triu(matrix) > 0)
    np.savetxt(path, np.column_stack([sources, targets, 1 + 1e4 * matrix[sources, targets]]), "%d")


def load_edges(path: Path) -> Any:
    sources, targets, weights = np.loadtxt(path, int).T
    matrix = np.zeros((targets.max() + 1,) * 2)
    matrix[targets, sources] = weights
    return matrix


def subject_table(folder: Path, files: list[Path]) -> Path:
    path = folder / "subjects.csv"
    pd.DataFrame({"id": [file.stem for file in files], "group": ["ab"[i % 2] for i in range(len(files))]}).to_csv(path)
    return path


def other_jobs(work: Path) -> Iterator[Job]:
    for count, n in ((12, 90), (150, 264)):
        size, folder = f"{count} of {n} vertices", work / str(count)
        folder.mkdir()
        files = folder_of(folder / "npy", count, n, "npy", np.save)
        ours = spectra_in(folder / "npy", "--absolute", "--matrix=laplacian")
        yield f"Weighted Laplacians, {size}", "`np.load`", ours, each(files, laplacian)
        yield (
            f"`--density 0.1`, {size}",
            "`np.quantile`",
            shell("spectrum", folder / "npy", "--density=0.1"),
            each(files, strongest),
        )
        ours = shell("distance", folder / "npy", "--weights=keep", "--json")
        yield f"`distance`, {size}", "`wasserstein_distance`", ours, partial(distances, files)
        table = f"--subjects={subject_table(folder, files)}"
        ours = shell("compare", folder / "npy", "--weights=keep", "--absolute", table, "--term=group", "--regions")
        yield f"`compare --regions`, {size}", "permutation tests in NumPy", ours, partial(regions, files)
        files = folder_of(folder / "edges", count, n, "txt", save_edges)
        yield f"Weighted edge lists, {size}", "`np.loadtxt`", spectra_in(folder / "edges"), each(files, load_edges)
        files = folder_of(folder / "mat", count, n, "mat", lambda path, a: scipy.io.savemat(path, {"a": a}, do_compression=True))
        yield f".mat, {size}", "`loadmat`", spectra_in(folder / "mat"), each(files, lambda path: scipy.io.loadmat(path)["a"])
        save_graphml = lambda path, a: igraph.Graph.Weighted_Adjacency(a * (a > 0.1), "lower").write_graphml(str(path))  # noqa: E731
        files = folder_of(folder / "graphml", count, n, "graphml", save_graphml)
        peer = each(files, lambda path: igraph.Graph.Read_GraphML(str(path)).get_adjacency_sparse("weight").toarray())
        yield f"GraphML, {size}", "igraph", spectra_in(folder / "graphml"), peer
        files = folder_of(
            folder / "xlsx", 4, n, "xlsx", lambda path, a: pd.DataFrame(a).to_excel(path, header=False, index=False)
        )
        yield (
            f"Workbooks, 4 of {n} vertices",
            "`read_excel`",
            spectra_in(folder / "xlsx"),
            each(files, partial(pd.read_excel, header=None)),
        )


def scaling(work: Path) -> None:
    print("| Work | Ten times the input takes | Two threads are faster by |\n|---|--:|--:|")
    for extension, save in (("npy", np.save), ("csv", save_csv)):
        few, many = work / f"few-{extension}", work / f"many-{extension}"
        folder_of(few, 30, 400, extension, save)
        folder_of(many, 300, 400, extension, save)
        one, two = (seconds(spectra_in(many, threads=threads), time.perf_counter) for threads in (1, 2))
        growth = seconds(spectra_in(many)) / seconds(spectra_in(few))
        print(f"| `spectrum`, 300 .{extension} files | {growth:.1f} | {one / two:.2f} |")
    for vertices, prefix in (("numbered", ""), ("named", "person ")):
        files = [edge_list(work / f"{rows}.csv", rows, prefix) for rows in (300_000, 3_000_000)]
        for what, job in (("Reading", partial(reading, work)), ("`spectrum` of", partial(shell, "spectrum"))):
            short, long = (seconds(job(file)) for file in files)
            print(f"| {what} 3 million edges, {vertices} vertices | {long / short:.1f} | |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", default="usual,other,scaling")
    tables = parser.parse_args().tables
    for name, jobs in (("usual", usual_jobs), ("other", other_jobs)):
        if name in tables:
            print("| Work | Peer | specgrid, s | Peer, s | Times faster |\n|---|---|--:|--:|--:|")
            with tempfile.TemporaryDirectory() as work:
                for what, with_what, ours, peer in jobs(Path(work)):
                    own, other = seconds(ours), seconds(peer)
                    print(f"| {what} | {with_what} | {own:.3g} | {other:.3g} | {other / own:.2g} |", flush=True)
            print()
    if "scaling" in tables:
        with tempfile.TemporaryDirectory() as work:
            scaling(Path(work))


if __name__ == "__main__":
    main()
