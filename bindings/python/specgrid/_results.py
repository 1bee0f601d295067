"""Holds tables and figures, and reads them from the program's files."""

import base64
import csv
import html
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

# These columns can hold the user's names, so 007 and NA are text in them.
_TEXT_COLUMNS = {
    *("model", "parameters", "parameter", "group", "selected", "candidate", "curve", "network", "subject", "fixed", "off"),
    *("term", "adjust", "within", "first", "second", "statistic", "between", "order", "direction", "message", "written"),
}
_COUNT_COLUMNS = {
    *("n", "vertices", "vertices_used", "model_vertices", "edges", "replicate", "replicates", "count", "undefined"),
    *("subjects", "permutations", "cluster", "clusters", "lag", "rung"),
}
# The program puts an apostrophe before text that a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"^'(?='*\s*[-=+@])")
_OWN_HEADER = re.compile(rb"l1-cdf distance,|[\w,]+,spectrum[,\n]")


@dataclass(frozen=True)
class Figure:
    """A figure, which shows itself in a notebook."""

    name: str
    caption: str
    svg: bytes = field(repr=False)
    pdf: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the figure to a file that ends in .svg or .pdf. A file that exists is an error, unless `overwrite` is set."""
        content = {".svg": self.svg, ".pdf": self.pdf}.get(Path(path).suffix.lower())
        if content is None:
            raise ValueError(f"{path} must end in .svg or .pdf")
        with open(path, "wb" if overwrite else "xb") as file:
            file.write(content)

    def _repr_svg_(self) -> str:
        return self.svg.decode()


def _figures_html(figures: Mapping[str, Figure]) -> str:
    return "".join(
        f'<figure><img alt="{html.escape(figure.name)}" style="max-width:100%" '
        f'src="data:image/svg+xml;base64,{base64.b64encode(figure.svg).decode()}">'
        f"<figcaption>{html.escape(figure.caption)}</figcaption></figure>"
        for figure in figures.values()
    )


class Table(pd.DataFrame):
    """A data frame with `figures`, by name, which a notebook shows below it. What is derived from it is a plain data frame."""

    figures: Mapping[str, Figure] = {}

    def _layout(self) -> dict[str, Any]:
        rows = pd.get_option("display.max_rows")
        return {"max_rows": rows, "formatters": {"eigenvalues": lambda values: f"[{values[0]:.4g} ... {values[-1]:.4g}]"}}

    def __repr__(self) -> str:
        return str(self.to_string(**self._layout()))

    def _repr_html_(self) -> str:
        return str(self.to_html(notebook=True, **self._layout())) + _figures_html(self.figures)


class Results:
    """Data frames by name, which are also attributes: ``results["sample_sizes"]`` or ``results.sample_sizes``.

    Printing gives the program's summary, and a notebook also shows the figures.

    Attributes:
        tables: The data frames by name.
        figures: Each `Figure` by its name.
        notes: What was done to the graphs as they were read.
        folder: Where the CSV files and report.html are, if they were kept.
    """

    def __init__(
        self, tables: dict[str, pd.DataFrame], figures: dict[str, Figure], text: str, notes: Sequence[str], folder: Path | None
    ) -> None:
        self.tables, self._text = tables, text.strip("\n")
        self.figures, self.notes, self.folder = figures, list(notes), folder

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name]

    def __contains__(self, name: str) -> bool:
        return name in self.tables

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __getattr__(self, name: str) -> pd.DataFrame:
        tables: dict[str, pd.DataFrame] = vars(self).get("tables", {})  # It is not yet there while unpickling.
        if name not in tables:
            raise AttributeError(f"there is no table {name!r}; the tables are {', '.join(tables)}")
        return tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name} ({len(table)})" for name, table in self.tables.items())
        return f"{self._text}\n\nTables (rows): {sizes}" + (f"\nFolder: {self.folder}" if self.folder else "")

    def _repr_html_(self) -> str:
        return f'<pre style="white-space:pre;overflow-x:auto">{html.escape(repr(self))}</pre>{_figures_html(self.figures)}'


class Comparison(Results):
    """The results of `compare`, with the test of its term at hand."""

    @property
    def p_value(self) -> float:
        """The p-value to report."""
        return float(self.comparisons["p_value"].iloc[0])

    @property
    def r_squared(self) -> float:
        """The share of the variation between spectra that the term explains."""
        return float(self.comparisons["r_squared"].iloc[0])

    @property
    def pseudo_f(self) -> float:
        """The statistic of the test of distances."""
        return float(self.comparisons["pseudo_f"].iloc[0])


def _unguarded(text: str) -> str:
    return _FORMULA_GUARD.sub("", text)


def with_floats(table: pd.DataFrame) -> pd.DataFrame:
    """Keep a column such as `rate` from having integers because it happens to hold only 0 and 1."""
    return table.astype({name: float for name in table.select_dtypes("integer").columns if name not in _COUNT_COLUMNS})


def _read_table(path: Path) -> pd.DataFrame:
    with path.open(encoding="utf-8", newline="") as file:
        header = next(csv.reader(file))
    exact: dict[str, Any] = {"keep_default_na": False, "float_precision": "round_trip", "low_memory": False}
    if path.stem == "distances":
        names = pd.Index([_unguarded(name) for name in header[1:]])
        values = pd.read_csv(path, header=None, skiprows=1, usecols=range(1, len(header)), na_values=[""], **exact)
        return pd.DataFrame(values.to_numpy(float), index=names, columns=names)
    text = _TEXT_COLUMNS.intersection(header) - ({"selected"} if path.stem == "fits" else set())
    missing = {name: [""] for name in header if name not in text}
    table: pd.DataFrame = pd.read_csv(path, dtype=dict.fromkeys(text, str), na_values=missing, **exact)
    for name in text:
        table[name] = table[name].map({cell: _unguarded(cell) for cell in table[name].unique()})
    return with_floats(table)


def read_tables(folder: Path) -> dict[str, pd.DataFrame]:
    """Read those of the program's CSV files that have rows."""
    tables = {}
    for path in sorted(folder.glob("*.csv")):
        with path.open("rb") as file:
            wanted = _OWN_HEADER.match(file.readline()) and file.read(1)
        if wanted:
            tables[path.stem.replace("-", "_")] = _read_table(path)
    return tables


def read_figures(folder: Path) -> dict[str, Figure]:
    """Read the figures, in the order of their captions where there are any."""
    captions = {}
    if (folder / "captions.csv").is_file():
        with (folder / "captions.csv").open(encoding="utf-8", newline="") as file:
            captions = {_unguarded(row["figure"]): _unguarded(row["caption"]) for row in csv.DictReader(file)}
    drawn = [path.stem for path in sorted(folder.glob("*.svg")) if path.with_suffix(".pdf").is_file()]
    return {
        name: Figure(name, captions.get(name, ""), (folder / f"{name}.svg").read_bytes(), (folder / f"{name}.pdf").read_bytes())
        for name in dict.fromkeys([*captions, *drawn])
        if name in drawn
    }
