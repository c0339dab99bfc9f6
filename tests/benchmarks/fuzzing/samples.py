"""Good files to spoil. Between them they have every part of their format."""

import random
from dataclasses import replace
from pathlib import Path

from engine.data.column_edits import with_gaps, with_logarithm
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.table_summary import TableSummary
from engine.document.files import Contents, save
from engine.document.pins import with_kept_runs
from engine.document.view_state import ViewState
from engine.evaluation.examples import read_examples
from engine.experiments.catalogue import EXPERIMENTS
from engine.tables import read_pasted
from tests.engine.document.samples import defaults, snapshot_at
from tests.engine.document.test_experiment_results import finished
from tests.engine.tables.test_formats import ARFF
from tests.engine.tables.test_properties import random_file
from tests.engine.tables.test_workbooks import SHEETS, ods, xls, xlsx

ROOT = Path(__file__).parents[3]
DEFAULTS = defaults()
ORANGE = "size\tcolour\tname\tkind\nc\td\ts\td\n\t\tmeta\tclass\n1.5\tred\tA\tx\n?\tblue\tB\ty\n3\tred\tC\ty\n"
ORANGE_IN_ONE_LINE = "C#size,T#seen,mS#name,cD#kind\n1.5,2024-01-15,A,x\n?,2024-02-01,B,y\n3,,C,y\n"
LIBSVM = "+1 1:0.5 3:2\n-1 2:1.5\n+1 1:1 2:-1 3:0.25\n"
RANKED_LIBSVM = "2.5 qid:1 0:0.5 3:2 # a remark\n-1 qid:1 2:1.5\n0.25 qid:2 1:1e-3\n"
SALES = "id,mass,share,town,seen,note,kind\n" + "".join(
    f"n{i},{1 + i * i % 31} kg,{i % 7 or ''}{'%' * bool(i % 7)},{'pqr'[i % 3]},2024-01-{1 + i % 28:02},"
    f"{['win a free prize', 'see you at lunch'][i % 2]} on day {i},{'' if i == 5 else 'ny'[i % 6 == 0]}\n"
    for i in range(36)
)
NEW_SALES = "".join(SALES.splitlines(keepends=True)[:4])
TWO_TARGETS = "x1,x2,t1,t2\n0.05,0.1,0.01,0.99\n0.2,0.3,0.5,0.4\n1,0,0.25,0.75\n"
STUDENTS = [
    "Ada Lovelace\nAlan Turing\nKing, Martin\n李雷\n",
    '"First name","Last name","ID number",Joined\nAda,Lovelace,007,01/02/2026\nAlan,Turing,,03/04/2026\n',
    "Kurs 12\nNachname;Vorname;Note\nGauß;Carl;1,3\nNoether;Emmy;1,0\n",
]
BLOCKS = [
    "1\t2\tA\n3\t4\tB\n",
    "0,5\t1/3\n-2\t?\n",
    'a b c d\t"x\ty"\t2024-01-15\n',
    "3 kg\t5%\tp\t2024-01-15\thello\ty",
]
WEIGHTS = [
    "[[1, -1, 0.5], [2, 0, 1]]",
    "[1 2 3; 4 5 6]",
    "0.2 0.4 -0.4\n-0.3 0.1 0.2\n-0.3 -0.2 0.1",
    "\tx1\tx2\tbias\nh1\t0,15\t0,2\t1/3\nh2\t0.25\t0.3\t0.35\n\ny\t0.4\t0.45\t0.6\n",
]
ANSWERS = [
    "0.25",
    "0,971",
    "1/4",
    "25%",
    "0.5 + 0.1 * (-2)",
    "sqrt(13) - 2 ^ 3",
    "- 3/5 · log₂(3/5)",
    "1 / (1 + e ^ -0.5)",
]
SETTINGS = """[General]
recent=/a/one.fitscope, /a/two.fitscope
files=/a/one.fitlesson
theme=Dark
geometry=@ByteArray(\\x1\\xd9\\xd0\\xcb\\0\\x3\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\0\\x5\\x3\\0\\0\\x2\\xd3)

[borders]
columns=600 400

[id3]
first=3
helped=1

[done]
{key}=0, 2
"""


def imported(text):
    return ImportPreview.of(TableSummary.of(read_pasted(text)), ImportChoices(), "sales.csv").dataset


def _files(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def _rich_snapshots():
    sales = with_gaps(with_logarithm(imported(SALES), "mass", True), "town", "commonest")
    sales = replace(sales, scoring="f1", positive=1)
    workspace = DEFAULTS.with_new_data(sales).with_new_data(imported(TWO_TARGETS))
    rows = read_examples(lambda options: read_pasted(NEW_SALES, **options), sales)
    workspace = workspace.with_examples(sales.task, replace(rows, set_aside=(rows,)))
    logistic = workspace.learner("Logistic").changed(class_weight="balanced", decision_threshold=0.3)
    workspace = with_kept_runs(
        workspace.with_learner("Logistic", logistic), "Logistic", [logistic.changed(solver="adam")]
    )
    workspace = replace(workspace, line_up=("Tree", "kNN"), projected={"MLP": ("learning_rate",)})
    views = {"Logistic": ViewState(page="cost", switches=("sse",), working="diagram", enlarged="canvas")}
    for tab, task in (("Logistic", "classification"), ("Naive Bayes", "classification"), ("MLP", "regression")):
        yield replace(snapshot_at(workspace, tab, task, 1), views=views)
    yield replace(snapshot_at(DEFAULTS, "MLP", "classification"), experiments=tuple(map(finished, [*EXPERIMENTS][:2])))


def documents(folder):
    rich = []
    for snapshot in _rich_snapshots():
        save(folder / "rich", Contents(snapshot))
        rich.append((folder / "rich").read_bytes())
    return _files("tests/engine/document/kept/*/*.fitscope", "resources/examples/*.fitscope") + rich * 25


def lessons(folder):
    written = [path.read_bytes() for path in sorted(folder.glob("*.fitlesson"))]
    return _files("resources/lessons/*.fitlesson", "tests/engine/lessons/*.fitlesson") + written * 10


def hand_ins(folder):
    return [path.read_bytes() for path in sorted(folder.glob("*.fithandin"))]


def texts(*given):
    return [text.encode() for text in given]


def tables():
    plain = [random_file(random.Random(seed))[0] for seed in range(30)]
    declared = texts(ARFF, ORANGE, ORANGE_IN_ONE_LINE, LIBSVM, RANKED_LIBSVM, SALES, TWO_TARGETS)
    return plain + declared * 6 + [book(SHEETS) for book in (xlsx, xls, ods)] * 8


def students():
    return [*texts(*STUDENTS), xlsx({"Class": [["Student ID", "Full name"], [41, "Ada"], [42, "Alan"]]})]
