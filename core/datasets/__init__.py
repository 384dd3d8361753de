"""The bundled data sets, with their credits."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.checks import check_choice
from core.data.table import Table
from core.files.read_table import reading_table
from core.jobs import Job, run

# Where the CSV files are. The page puts an object here that fetches a file when it is read.
FOLDER: Any = Path(__file__).parent
# A table never changes, so each is read once. It is kept with its file's content and options.
_tables: dict[str, tuple[tuple[bytes, dict[str, Any]], Table]] = {}


@dataclass(frozen=True)
class Dataset:
    """What there is to know about a set before loading it, and a first model to try."""

    title: str
    description: str
    credit: str
    licence: str
    rows: int
    target: str
    features: tuple[str, ...]
    units: dict[str, str]
    classifies: bool = False
    options: dict[str, Any] = field(default_factory=dict)  # for read_table, where its file needs any


_MIX = (
    "cement",
    "blast_furnace_slag",
    "fly_ash",
    "water",
    "superplasticizer",
    "coarse_aggregate",
    "fine_aggregate",
)

DATASETS = {
    "houses": Dataset(
        title="King County house sales",
        description="Houses sold in and around Seattle from May 2014 to May 2015, with their size, "
        "condition and location.",
        credit="King County, Washington; published on Kaggle by harlfoxem",
        licence="CC0",
        rows=21_613,
        target="price",
        features=("sqft_living",),
        units={"price": "$", "lat": "°", "long": "°"}
        | {f"sqft_{area}": "sq ft" for area in ("living", "lot", "above", "basement", "living15", "lot15")},
    ),
    "concrete": Dataset(
        title="Concrete strength",
        description="The compressive strength of concrete samples, with their ingredients and their age.",
        credit="I-Cheng Yeh (1998), UCI Machine Learning Repository",
        licence="CC BY 4.0",
        rows=1_030,
        target="compressive_strength",
        features=(*_MIX, "age"),
        units=dict.fromkeys(_MIX, "kg/m³") | {"age": "days", "compressive_strength": "MPa"},
    ),
    "co2": Dataset(
        title="Mauna Loa CO₂",
        description="Carbon dioxide in the air at Mauna Loa, Hawaii, weekly from 1958 to 2001: a rising "
        "trend with a yearly cycle. 59 weeks have no measurement.",
        credit="C. D. Keeling and T. P. Whorf (2004), Scripps Institution of Oceanography",
        licence="Public domain",
        rows=2_284,
        target="co2",
        features=("date", "season(date, 1)"),
        units={"co2": "ppm"},
    ),
    "penguins": Dataset(
        title="Palmer penguins",
        description="Body measurements of three penguin species in Antarctica, with categories and a few "
        "missing values.",
        credit="Allison Horst, Alison Hill and Kristen Gorman (2020); Palmer Station LTER",
        licence="CC0",
        rows=344,
        target="body_mass_g",
        features=("flipper_length_mm", "species", "sex"),
        units={"bill_length_mm": "mm", "bill_depth_mm": "mm", "flipper_length_mm": "mm", "body_mass_g": "g"},
    ),
    "cancer": Dataset(
        title="Wisconsin breast cancer",
        description="Thirty measurements of the cell nuclei in images of breast masses, each diagnosed as "
        "benign or malignant. With all thirty, a plane separates the two.",
        credit="William Wolberg, Olvi Mangasarian and Nick Street (1995), UCI Machine Learning Repository",
        licence="CC BY 4.0",
        rows=569,
        target="diagnosis",
        features=("mean_radius", "mean_texture"),
        units={},
        classifies=True,
    ),
    "iris": Dataset(
        title="Iris flowers",
        description="Sepal and petal sizes of three iris species. A line separates setosa from the others, "
        "but none separates versicolor from virginica.",
        credit="R. A. Fisher (1936), UCI Machine Learning Repository",
        licence="CC BY 4.0",
        rows=150,
        target="species",
        features=("petal_length", "petal_width"),
        units=dict.fromkeys(("sepal_length", "sepal_width", "petal_length", "petal_width"), "cm"),
        classifies=True,
    ),
}


def load(name: str) -> Table:
    """One of the data sets that come with Fitlab, as a table whose columns are table["name"]."""
    return run(loading(name))


def loading(name: str) -> Job[Table]:
    """The job behind `load`."""
    check_choice(name, "The data set", DATASETS)
    source = (FOLDER / f"{name}.csv").read_bytes(), options(name)
    if name not in _tables or _tables[name][0] != source or _is_unlocked(_tables[name][1]):
        _tables[name] = source, (yield from reading_table(source[0], **source[1]))
    return _tables[name][1]


def _is_unlocked(table: Table) -> bool:
    """Whether a caller has made a column writeable, the usual answer to NumPy's "read-only" error."""
    return any(table.column(name).values.flags.writeable for name in table.columns)


def options(name: str) -> dict[str, Any]:
    """What read_table is told about a set's file."""
    return {"encoding": "utf-8", "separator": ",", "summaries": False} | DATASETS[name].options
