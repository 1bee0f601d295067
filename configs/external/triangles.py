"""A statistic as an external command. To make your own, change measure."""

import random
import sys


def measure(n: int, edges: list[tuple[int, int]], eigenvalues: list[float]) -> dict[str, float | None]:
    """Return named numbers, with None for one that the graph does not have. Vertices are numbered from 0."""
    neighbors: list[set[int]] = [set() for _ in range(n)]
    for u, v in edges:
        neighbors[u].add(v)
        neighbors[v].add(u)
    triangles = sum(len(neighbors[u] & neighbors[v]) for u, v in edges) // 3
    paths = sum(len(near) * (len(near) - 1) // 2 for near in neighbors)
    return {"triangles": triangles, "clustering": 3 * triangles / paths if paths else None}


def main() -> None:
    for request in sys.stdin:  # such as "n=50 seed=1234 edges=370 eigenvalues=0"
        sizes = {name: int(value) for name, value in (field.split("=") for field in request.split())}
        rows = [next(sys.stdin).split() for _ in range(sizes["edges"])]  # a third field is the weight
        eigenvalues = [float(next(sys.stdin)) for _ in range(sizes["eigenvalues"])]
        random.seed(sizes["seed"])
        numbers = measure(sizes["n"], [(int(row[0]), int(row[1])) for row in rows], eigenvalues)
        lines = [f"values {sizes['seed']}", *(f"{name} {value}" for name, value in numbers.items()), "end"]
        print("\n".join(lines), flush=True)


if __name__ == "__main__":
    main()
