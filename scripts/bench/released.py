"""Sets fits, cohorts and a Python call against those of an earlier commit, which it builds from git. It prints Markdown.

Run it as jobs.py. The fits need the public networks that it names, in --shared. Times are CPU seconds of one turn on all cores.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from jobs import BINARY, folder_of, np, pd, random, subject_table

# The default candidates of 3811e88.
MODELS = "--models=er,grg,ws,ba,degrees,degrees-geometry,degrees-blocks,cliques"
NETWORKS = ("graphs/powergrid.edgelist.txt", "collection/socfb-Haverford76.mtx.gz", "graphs/collaboration.edgelist.txt")
USAGE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)
"""
ONE_CALL = """
import networkx, specgrid, timeit
graph = networkx.fast_gnp_random_graph(100, 0.1, 1)
print(min(timeit.repeat(lambda: specgrid.spectrum(graph, quiet=True), number=1, repeat=50)))
"""


def build(commit: str, folder: Path) -> None:
    folder.mkdir()
    subprocess.run(["tar", "-x"], input=subprocess.check_output(["git", "archive", commit]), cwd=folder, check=True)
    subprocess.run(["make", "build"], cwd=folder, check=True, capture_output=True)


def usage(*command: object) -> list[float]:
    """Return CPU seconds and peak megabytes. A child of this process would count this one's memory as its own."""
    return list(map(float, subprocess.check_output([sys.executable, "-S", "-c", USAGE, *map(str, command)]).split()))


def cohort(folder: Path, count: int, n: int) -> list[object]:
    table = subject_table(folder.parent, folder_of(folder, count, n, "npy", np.save))
    pd.read_csv(table).assign(age=random.uniform(20, 70, count), sex=random.choice(["F", "M"], count)).to_csv(table, index=False)
    return ["compare", folder, "--weights=keep", f"--subjects={table}", "--term=group", "--adjust=age,sex"]


def jobs(work: Path, shared: Path) -> Iterator[tuple[str, list[object]]]:
    yield "`compare`, 1000 networks of 400 vertices", cohort(work / "large", 1000, 400)
    yield "`compare`, 10,000 networks of 100 vertices", cohort(work / "many", 10_000, 100)
    for network in NETWORKS:
        if (shared / network).exists():
            yield f"`fit` of {Path(network).name}", ["fit", shared / network, MODELS]


def one_call(root: Path, binary: object) -> float:
    environment = os.environ | {"PYTHONPATH": str(root / "bindings/python"), "SPECGRID_BINARY": str(binary)}
    return float(subprocess.check_output([sys.executable, "-c", ONE_CALL], env=environment))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default="3811e88")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        build(arguments.commit, root := Path(work, "released"))
        released = root / "bin/specgrid"
        print(f"| Work | Now, s | {arguments.commit}, s | Times faster | Now, MB | Then, MB |\n|---|--:|--:|--:|--:|--:|")
        now, then = one_call(Path(), BINARY), one_call(root, released)
        print(f"| One Python call, by the clock | {now:.3g} | {then:.3g} | {then / now:.1f} | | |", flush=True)
        for name, command in jobs(Path(work), arguments.shared):
            (now, memory), (then, old_memory) = usage(BINARY, *command), usage(released, *command)
            print(f"| {name} | {now:.3g} | {then:.4g} | {then / now:.1f} | {memory:.0f} | {old_memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
