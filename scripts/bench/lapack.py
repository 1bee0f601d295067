"""Times OpenBLAS's LAPACK on one thread for the benchmarks; scripts/bench/peer is the other end.

Each request is a line of JSON, followed for graphs by their edges as pairs of int32 and then, if it says
"weighted", by their weights as float64.
Each reply is a line of JSON, followed for graphs by their eigenvalues as float64.
"""

import ctypes
import json
import sys
import time
from typing import Any

import numpy as np
import threadpoolctl
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def reply(fields: dict[str, Any], payload: bytes = b"") -> None:
    sys.stdout.buffer.write(json.dumps(fields).encode() + b"\n" + payload)
    sys.stdout.buffer.flush()


def address(array: NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


class Driver:
    """A LAPACK routine for eigenvalues alone, with the workspace that it asks for."""

    def __init__(self, library: ctypes.CDLL, name: str, n: int) -> None:
        self.routine = getattr(library, name + "_")
        self.takes_integers = name == "dsyevd"
        self.n, self.info = ctypes.c_int(n), ctypes.c_int()
        self.work, self.integers = np.zeros(1), np.zeros(1, np.int32)
        self.query = self.arguments(self.work, self.work, -1)
        self.routine(*self.query)
        self.answer, self.work = self.work, np.ones(int(self.work[0]))

    def arguments(self, matrix: Floats, values: Floats, size: int) -> tuple[Any, ...]:
        n, letter = ctypes.byref(self.n), ctypes.c_size_t(1)
        work = (address(self.work), ctypes.byref(ctypes.c_int(size)))
        integers = (address(self.integers), ctypes.byref(ctypes.c_int(1))) if self.takes_integers else ()
        head = (b"N", b"L", n, address(matrix), n, address(values))
        return (*head, *work, *integers, ctypes.byref(self.info), letter, letter)

    def seconds(self, matrices: Floats, values: Floats) -> float:
        """Returns the CPU time of the calls, less that of as many calls that compute nothing."""
        calls = [self.arguments(a, w, len(self.work)) for a, w in zip(matrices, values)]
        start = time.process_time()
        for call in calls:
            self.routine(*call)
            if self.info.value != 0:
                raise RuntimeError(f"LAPACK returned {self.info.value}")
        middle = time.process_time()
        for _ in calls:
            self.routine(*self.query)
        return (middle - start) - (time.process_time() - middle)


def spectra(library: ctypes.CDLL, name: str, n: int, counts: list[int], weighted: bool) -> None:
    edges = [np.frombuffer(sys.stdin.buffer.read(8 * count), "<i4").reshape(-1, 2) for count in counts]
    weights = [np.frombuffer(sys.stdin.buffer.read(8 * count), "<f8") if weighted else np.ones(1) for count in counts]
    driver, values, seconds = Driver(library, name, n), np.zeros((len(counts), n)), 0.0
    # Few matrices at a time, so that LAPACK finds small ones in the cache.
    group = max(1, 65536 // n**2)
    for first in range(0, len(edges), group):
        graphs = edges[first : first + group]
        matrices = np.full((len(graphs), n, n), 0.0)
        for matrix, pairs, entries in zip(matrices, graphs, weights[first:]):
            matrix[pairs[:, 0], pairs[:, 1]] = matrix[pairs[:, 1], pairs[:, 0]] = entries
        seconds += driver.seconds(matrices, values[first:])
    reply({"seconds": seconds}, values.astype("<f8").tobytes())


def dgemm(n: int) -> None:
    a, b = np.random.default_rng(1).random((2, n, n))
    product = np.ones((n, n))
    start = time.process_time()
    np.matmul(a, b, out=product)
    reply({"seconds": time.process_time() - start})


def main() -> None:
    threadpoolctl.threadpool_limits(1)
    found = [entry for entry in threadpoolctl.threadpool_info() if entry["internal_api"] == "openblas"]
    if not found:
        sys.exit("this NumPy does not use OpenBLAS; install conda-forge's")
    library = ctypes.CDLL(found[0]["filepath"])
    if not hasattr(library, "dsyev_2stage_"):
        sys.exit("this OpenBLAS does not export dsyev_2stage_; install conda-forge's NumPy")
    reply({"version": found[0]["version"], "core": found[0]["architecture"]})
    while line := sys.stdin.buffer.readline():
        request = json.loads(line)
        if request["routine"] == "dgemm":
            dgemm(request["n"])
        else:
            spectra(library, request["routine"], request["n"], request["edges"], request["weighted"])


if __name__ == "__main__":
    main()
