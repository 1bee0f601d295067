"""Holds tables and figures, and reads them from the program's files."""

import base64
import csv
import html
import json
import os
import re
import tempfile
from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ._binary import call, flags

_DTYPES: dict[str, type] = {"text": str, "integer": np.int64, "number": float, "boolean": bool}
# The program puts an apostrophe before text that a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"^'(?='*\s*[-=+@])")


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


class UndrawnFigure(Mapping[str, Figure]):
    """One figure by its name, which is drawn when it is first wanted."""

    def __init__(self, name: str, data: bytes) -> None:
        self._name, self._data = name, data

    @cached_property
    def _drawn(self) -> dict[str, Figure]:
        with tempfile.TemporaryDirectory(prefix="specgrid-") as folder:
            (data := Path(folder, "figure")).write_bytes(self._data)
            call(["draw", str(data), *flags(plot=[Path(folder, self._name + end) for end in (".svg", ".pdf")])], quiet=True)
            return read_figures(Path(folder))

    def __getitem__(self, name: str) -> Figure:
        return self._drawn[name]

    def __iter__(self) -> Iterator[str]:
        return iter([self._name])

    def __len__(self) -> int:
        return 1

    def __repr__(self) -> str:
        return repr(self._drawn)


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
        arrays = [name for name, cells in self.items() if len(cells) and isinstance(cells.iloc[0], np.ndarray)]
        formatters = dict.fromkeys(arrays, lambda values: f"[{values[0]:.4g} ... {values[-1]:.4g}]")
        return {"max_rows": pd.get_option("display.max_rows"), "formatters": formatters}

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
    """The results of `compare`, with the test of its term at hand. Several terms have a row each in `comparisons`."""

    def _of_only_test(self, column: str) -> float:
        if len(self.comparisons) > 1:
            raise ValueError(f"several terms were tested, so choose one: .comparisons.set_index('term').{column}[TERM]")
        return float(self.comparisons[column].iloc[0])

    @property
    def p_value(self) -> float:
        """The p-value to report."""
        return self._of_only_test("p_value")

    @property
    def r_squared(self) -> float:
        """The share of the variation between spectra that the term explains."""
        return self._of_only_test("r_squared")

    @property
    def pseudo_f(self) -> float:
        """The statistic of the test of distances."""
        return self._of_only_test("pseudo_f")


def _unguarded(text: str) -> str:
    return _FORMULA_GUARD.sub("", text)


def _series(column: dict[str, Any]) -> Any:
    if column["type"] == "numbers":
        return np.fromiter((np.array(values, float) for values in column["values"]), object)
    if column["type"] == "packed":
        return np.fromiter((np.frombuffer(b64decode(cell["bytes"]), "<f8").astype(float) for cell in column["values"]), object)
    if column["type"] == "text":
        return pd.Series(column["values"], dtype=str)
    return np.array(column["values"], _DTYPES[column["type"]])


def read_frames(printed: str) -> tuple[dict[str, pd.DataFrame], str]:
    """Read the tables and the summary that a command prints with --frames."""
    answer = json.loads(printed)
    tables = {
        frame["name"]: pd.DataFrame({column["name"]: _series(column) for column in frame["columns"]})
        for frame in answer["frames"]
    }
    return tables, answer["text"]


def _read_table(path: Path, description: dict[str, Any]) -> pd.DataFrame:
    exact: dict[str, Any] = {"keep_default_na": False, "float_precision": "round_trip", "low_memory": False}
    if description.get("square"):
        with path.open(encoding="utf-8", newline="") as file:
            names = pd.Index([_unguarded(name) for name in next(csv.reader(file))[1:]])
        values = pd.read_csv(path, header=None, skiprows=1, usecols=range(1, len(names) + 1), na_values=[""], **exact)
        return pd.DataFrame(values.to_numpy(float), index=names, columns=names)
    dtypes = {name: _DTYPES[kind] for name, kind in zip(description["columns"], description["types"])}
    missing = {name: [""] for name, dtype in dtypes.items() if dtype is float}
    table: pd.DataFrame = pd.read_csv(path, dtype=dtypes, na_values=missing, **exact)
    for name in (name for name, dtype in dtypes.items() if dtype is str):
        table[name] = table[name].map({cell: _unguarded(cell) for cell in table[name].unique()})
    return table


def read_tables(folder: Path) -> dict[str, pd.DataFrame]:
    """Read the CSV files that the program lists as its own."""
    descriptions = json.loads(call(["tables", "--", str(folder)], quiet=True).text)
    return {one["name"].replace("-", "_"): _read_table(folder / f"{one['name']}.csv", one) for one in descriptions}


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
