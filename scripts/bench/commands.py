"""Times each command and kind of study through the shell, Python and R, against NumPy, igraph or vegan. It prints Markdown.

Run it as jobs.py. It also needs Rscript with vegan and the libraries of the R package.
"""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from jobs import (
    BINARY,
    Work,
    distances,
    each,
    eigvalsh,
    folder_of,
    igraph,
    np,
    permanova,
    random,
    scipy,
    seconds,
    shell,
    specgrid,
    subject_table,
)
from nulls import rewired_triangles


@dataclass
class Job:
    """A command with its file or folder and its options, which have the same names in the three languages."""

    name: str
    peer_name: str
    peer: Work
    command: str
    path: Path
    options: dict[str, Any]


def random_edge_list(path: Path, n: int) -> Any:
    network = igraph.Graph.Watts_Strogatz(1, n, 3, 0.1).simplify()
    network.write_edgelist(str(path))
    return network


def lowest_eigenvalues(path: Path) -> Any:
    network = igraph.Graph.Read_Edgelist(str(path), directed=False)
    laplacian = scipy.sparse.csgraph.laplacian(network.get_adjacency_sparse().astype(float), normed=True)
    return eigvalsh(laplacian.toarray())[: max(10, network.vcount() // 100)]


def tested(files: list[Path]) -> Any:
    groups = random.permuted(np.tile(np.arange(len(files)) % 2 - 0.5, (9999, 1)), axis=1)
    return permanova([eigvalsh(np.load(file)) for file in files], groups)


def command_jobs(work: Path, count: int, n: int, sparse_n: int) -> Iterator[Job]:
    files, size, weighted = folder_of(work / "npy", count, n, "npy", np.save), f"{count} × {n} vertices", {"weights": "keep"}
    yield Job(f"`spectrum`, {size}", "`eigvalsh`", each(files, np.load), "spectrum", work / "npy", weighted)
    yield Job(f"`distance`, {size}", "`wasserstein_distance`", partial(distances, files), "distance", work / "npy", weighted)
    options = weighted | {"subjects": str(subject_table(work, files)), "term": "group"}
    yield Job(f"`compare`, {size}", "PERMANOVA in NumPy", partial(tested, files), "compare", work / "npy", options)
    path = work / "edges.txt"
    network = random_edge_list(path, sparse_n)
    yield Job(f"`dimension`, {sparse_n} vertices", "`eigvalsh`", partial(lowest_eigenvalues, path), "dimension", path, {})
    peer, options = partial(rewired_triangles, network, 99), {"statistics": "triangles", "replicates": 99}
    yield Job(f"`null`, {sparse_n} vertices", "igraph's `rewire`", peer, "null", path, options)


def random_spectra(n: int, count: int) -> Any:
    return [eigvalsh((random.random((n, n)) < 0.1).astype(float)) for _ in range(count)]


def random_statistics(n: int, count: int) -> Any:
    graphs = (igraph.Graph.Erdos_Renyi(n, 0.1) for _ in range(count))
    return [(len(graph.list_triangles()), graph.average_path_length()) for graph in graphs]


def study_jobs(work: Path, n: int, replicates: int) -> Iterator[Job]:
    """A study's peer only draws as many graphs as the study does and takes their spectra. It analyses and stores nothing."""
    er, grid = {"model": "er", "p": 0.1}, {"from": 0.05, "to": 0.15, "step": 0.01}
    studies = {
        "density": {"generate": er},
        "estimation": {"generate": er | {"fit": {"p": grid}}},
        "selection": {"generate": er, "candidates": [{"model": "er", "p": grid}, {"model": "grg", "r": grid}]},
        "power": {"subjects": 10, "replicates": replicates // 10, "compare": [{"first": er, "second": er | {"p": 0.102}}]},
        "statistics": {"generate": er, "statistics": ["triangles", "path-length"]},
    }
    for kind, keys in studies.items():
        path = work / f"{kind}.yaml"
        path.write_text(json.dumps({"kind": kind, "n": n, "replicates": replicates} | keys))
        spectra = json.loads(subprocess.check_output([BINARY, "plan", "--json", path]))["spectra"]
        peer = ("igraph", partial(random_statistics, n, replicates))
        if kind != "statistics":
            peer = ("`eigvalsh` alone", partial(random_spectra, n, spectra))
        yield Job(f"`run`, {kind}, n = {n}", *peer, "run", path, {"out": str(work / "out")})


def in_r(*arguments: str) -> str:
    return subprocess.check_output(["Rscript", "scripts/bench/commands.R", *arguments], text=True)


def afresh(job: Job, work: Work) -> None:
    """A study would otherwise resume."""
    if "out" in job.options:
        shutil.rmtree(job.options["out"], ignore_errors=True)
    work()


def report(job: Job) -> None:
    in_shell = shell(job.command, job.path, *(f"--{key}={value}" for key, value in job.options.items()))
    in_python = partial(getattr(specgrid, job.command), job.path, threads=1, quiet=True, **job.options)
    peer = seconds(job.peer)
    own = [seconds(partial(afresh, job, work)) for work in (in_shell, in_python)]
    own.append(float(in_r(job.command, str(job.path), json.dumps(job.options | {"threads": 1, "quiet": True}))))
    ratios = " | ".join(f"{peer / time:.2g}" for time in own)
    rewrite = partial(subprocess.run, [BINARY, "report", job.options.get("out")], check=True, capture_output=True)
    writing = f"{seconds(rewrite):.2g}" if "out" in job.options else ""
    print(f"| {job.name} | {job.peer_name} | {own[0]:.3g} | {ratios} | {writing} |", flush=True)


def main() -> None:
    print("| Work | Peer | Shell, s | Times faster: shell | Python | R | `report`, s |\n|---|---|--:|--:|--:|--:|--:|")
    for commands, studies in (((16, 80, 200), (50, 500)), ((200, 300, 3000), (400, 500))):
        with tempfile.TemporaryDirectory() as work:
            for job in (*command_jobs(Path(work), *commands), *study_jobs(Path(work), *studies)):
                report(job)
    print("\n" + in_r())


if __name__ == "__main__":
    main()
