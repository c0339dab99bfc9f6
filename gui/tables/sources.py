"""Where a table comes from: a file, the clipboard or the samples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engine.tables import Table, read_pasted, read_table
from gui.widgets.theme import RESOURCES


@dataclass(frozen=True)
class Source:
    name: str
    read: Callable[..., Table]  # takes the reader's keywords
    settled: bool = False  # it has been read already, so the reader's options mean nothing

    @classmethod
    def of_file(cls, path: str | Path) -> "Source":
        return cls(Path(path).name, partial(read_table, path))

    @classmethod
    def of_text(cls, text: str) -> "Source":
        return cls("Pasted table", partial(read_pasted, text))


@dataclass(frozen=True)
class SampleTable:
    title: str
    summary: str
    file: str
    target: str
    credit: str
    pictures: bool = False

    @property
    def path(self) -> Path:
        return RESOURCES / "samples" / self.file


SAMPLES = (
    SampleTable("Iris", "3 species from 4 measurements", "iris.csv", "species", "R. A. Fisher, 1936"),
    SampleTable("Wine", "3 cultivars from 13 measurements", "wine.csv", "cultivar", "M. Forina and others"),
    SampleTable("Penguins", "3 species, with text and gaps", "penguins.csv", "species", "Horst, Hill and Gorman"),
    SampleTable("Cars", "miles per gallon from 7 inputs", "cars.csv", "mpg", "R. Quinlan, 1993"),
    SampleTable("Penguin mass", "a regression on 7 inputs", "penguins.csv", "body_mass_g", "Horst, Hill and Gorman"),
    SampleTable(
        "Digits", "pictures of 8 by 8 pixels", "digits.csv", "digit", "E. Alpaydin and C. Kaynak", pictures=True
    ),
)
