"""Write the worked examples and their list: `python -m scripts.make_examples`."""

import json
import math
from dataclasses import dataclass

import numpy as np

from engine.data.example_rows import Examples
from engine.data.import_preview import ImportChoices, ImportPreview
from engine.data.table_summary import TableSummary
from engine.data.viewport import Viewport
from engine.document.files import SUFFIX, Contents, save
from engine.document.snapshot import Snapshot, TabPlace
from engine.document.view_state import BESIDE_CANVAS, BESIDE_DIAGRAM, INSIDE, PREDICT, ViewState
from engine.document.worked_examples import INDEX
from engine.playback.frames import END, Origin, Position
from engine.tables import read_pasted
from gui.files.actions import EXAMPLES
from gui.shell.registry import VIEWS
from gui.tab.window import opening_workspace

THREE_POINTS = "x₁,x₂,y\n3,3,1\n4,3,1\n1,1,-1"
BIPOLAR_OR = "x₁,x₂,t\n1,1,1\n1,-1,1\n-1,1,1\n-1,-1,-1"
MAZUR = "i₁,i₂,t₁,t₂\n0.05,0.1,0.01,0.99"
MAZUR_WEIGHTS = [[0.15, 0.2, 0.35], [0.25, 0.3, 0.35]], [[0.4, 0.45, 0.6], [0.5, 0.55, 0.6]]
HAN = "x₁,x₂,x₃,t\n1,0,1,1"
HAN_WEIGHTS = [[0.2, 0.4, -0.5, -0.4], [-0.3, 0.1, 0.2, 0.2]], [[-0.3, -0.2, 0.1]]
TENNIS = """outlook,temperature,humidity,wind,play
sunny,hot,high,weak,no
sunny,hot,high,strong,no
overcast,hot,high,weak,yes
rain,mild,high,weak,yes
rain,cool,normal,weak,yes
rain,cool,normal,strong,no
overcast,cool,normal,strong,yes
sunny,mild,high,weak,no
sunny,cool,normal,weak,yes
rain,mild,normal,weak,yes
sunny,mild,normal,strong,yes
overcast,mild,high,strong,yes
overcast,hot,normal,weak,yes
rain,mild,high,strong,no"""
WORDS = """Chinese,Beijing,Shanghai,Macao,Tokyo,Japan,China
2,1,0,0,0,0,yes
2,0,1,0,0,0,yes
1,0,0,1,0,0,yes
1,0,0,0,1,1,no"""
TEN_POINTS = "x,y\n" + "\n".join(f"{x},{y}" for x, y in enumerate([1, 1, 1, -1, -1, -1, 1, 1, 1, -1]))
SIX_POINTS = "X₁,X₂,X₃,Y\n0,3,0,red\n2,0,0,red\n0,1,3,red\n0,1,2,green\n-1,0,1,green\n1,1,1,red"
FOUR_POINTS = "x,y\n1,2\n2,3\n3,5\n4,4"
TWO_GROUPS = "x,class\n1,A\n2,A\n3,A\n6,B\n8,B\n10,B"

LI = "Li Hang, Statistical Learning Methods"
MITCHELL = "Mitchell, Machine Learning"
MANNING = "Manning, Raghavan and Schütze, Introduction to Information Retrieval"
OURS = "A small case of our own"


@dataclass
class Example:
    name: str
    title: str
    summary: str
    source: str
    table: str
    learner: str  # its title
    settings: dict
    step: Position = END
    beside: str = BESIDE_DIAGRAM
    page: str | None = None  # of the learner's card
    digits: int = 4
    viewport: Viewport | None = None
    query: str = ""  # a row to predict; its working is then the one on show
    layers: tuple = ()  # a row for each unit, with its bias last


NETWORK = {"hidden_layer_sizes": (2,), "activation": "logistic", "output_activation": "logistic"}
ALL = [
    Example(
        "perceptron", "Perceptron, sign rule", "Three points, a rate of 1, and seven corrections from weights of zero.",
        f"{LI}, example 2.1", THREE_POINTS, "Perceptron",
        {"rule": "sign", "learning_rate": 1.0, "initial_weights": (0.0, 0.0)}, Position(1), BESIDE_CANVAS,
        viewport=Viewport(-1, 5, -1, 5),
    ),
    Example(
        "adaline", "Adaline on OR", "One epoch of the delta rule, with inputs and targets of ±1.",
        "Widrow and Hoff's rule, on a classic exercise", BIPOLAR_OR, "Perceptron",
        {"rule": "delta", "learning_rate": 0.1, "initial_weights": (0.1, 0.1), "initial_bias": 0.1},
        Position(4), digits=5,
    ),
    Example(
        "backpropagation-2-2-2", "Backpropagation, 2-2-2", "One step for two sigmoid outputs under squared error.",
        "Mazur, A Step by Step Backpropagation Example", MAZUR, "MLP", NETWORK | {"learning_rate": 0.5},
        Position(1), digits=6, layers=MAZUR_WEIGHTS,
    ),
    Example(
        "backpropagation-3-2-1", "Backpropagation, 3-2-1", "One row, one step, eleven weights. The book's Err is −δ.",
        "Han and Kamber, Data Mining", HAN, "MLP", NETWORK | {"learning_rate": 0.9}, Position(1), layers=HAN_WEIGHTS,
    ),
    Example(
        "id3", "ID3 on PlayTennis", "The gain of each attribute, and why outlook is asked first.",
        MITCHELL, TENNIS, "Decision tree", {"criterion": "entropy", "splits": "multiway"}, Position(1),
    ),
    Example(
        "naive-bayes", "Naive Bayes on PlayTennis", "A sunny, cool, humid and windy day, with no smoothing.",
        MITCHELL, TENNIS, "Naive Bayes", {"alpha": 0.0}, query="sunny,cool,high,strong",
    ),
    Example(
        "multinomial", "Multinomial naive Bayes", "Counting every word puts the new document in the class China.",
        f"{MANNING}, example 13.1", WORDS, "Naive Bayes", {"distribution": "multinomial", "alpha": 1.0},
        query="3,0,0,0,1,1",
    ),
    Example(
        "bernoulli", "Bernoulli naive Bayes", "Asking only whether each word occurs gives the other answer.",
        f"{MANNING}, example 13.2", WORDS, "Naive Bayes", {"distribution": "bernoulli", "alpha": 1.0},
        query="3,0,0,0,1,1",
    ),
    Example(
        "adaboost", "AdaBoost", "Three stumps on ten points, with ε, α and every new weight.",
        f"{LI}, example 8.1", TEN_POINTS, "AdaBoost", {"algorithm": "discrete", "n_estimators": 3},
        Position(1), BESIDE_CANVAS,
    ),
    Example(
        "svm", "Hard-margin SVM", "The multipliers of three points give w, b and the margin.",
        f"{LI}, example 7.2", THREE_POINTS, "SVM", {"kernel": "linear", "C": math.inf}, beside=BESIDE_CANVAS,
        viewport=Viewport(-1, 5, -1, 5),
    ),
    Example(
        "knn", "Nearest neighbours", "Six distances. Red wins at k = 3. Step back twice, and green wins at k = 1.",
        "James and others, An Introduction to Statistical Learning, exercise 2.7", SIX_POINTS, "kNN",
        {"n_neighbors": 3}, query="0,0,0",
    ),
    Example(
        "least-squares", "Least squares", "A line through four points, with its standard errors and p-values.",
        OURS, FOUR_POINTS, "Regression", {"solver": "exact"}, page="terms",
    ),
    Example(
        "lasso", "The lasso", "A penalty of α = 1 shrinks the slope to 0.6. From α = 4 it is exactly 0.",
        OURS, FOUR_POINTS, "Regression", {"solver": "exact", "alpha": 1.0, "l1_ratio": 1.0}, beside=BESIDE_CANVAS,
    ),
    Example(
        "lda", "Linear discriminant analysis", "Two means and one pooled variance put the boundary at x = 5.",
        OURS, TWO_GROUPS, "LDA", {}, beside=BESIDE_CANVAS,
    ),
]  # fmt: skip


def dataset_of(example):
    summary = TableSummary.of(read_pasted(example.table, header=True))
    return ImportPreview.of(summary, ImportChoices(), example.title).dataset


def snapshot_of(example):
    dataset = dataset_of(example)
    task, workspace = dataset.task, opening_workspace(VIEWS).with_new_data(dataset)
    tab, learner = next(
        (tab, each)
        for tab in workspace.learners
        for each in workspace.choices(tab, task)
        if each.title == example.learner
    )
    workspace = workspace.with_learner(tab, learner.changed(**example.settings))
    if example.layers:
        parameters = np.concatenate([np.transpose(layer).ravel() for layer in example.layers])
        workspace = workspace.with_origin(tab, task, Origin(workspace.job(tab, task).begin().start_at(parameters)))
    if example.query:
        examples = Examples.none_for(dataset).with_usual_row(dataset)
        for position, text in enumerate(example.query.split(",")):
            examples = examples.with_typed(0, position, text, dataset, {})
        workspace = workspace.with_examples(task, examples)
    view = ViewState(PREDICT if example.query else INSIDE, example.page, working=example.beside, digits=example.digits)
    place = TabPlace(workspace.job(tab, task), example.step, viewport=example.viewport)
    return Snapshot(workspace, tab, task, {tab: place}, views={tab: view})


def main():
    EXAMPLES.mkdir(exist_ok=True)
    for example in ALL:
        save(EXAMPLES / (example.name + SUFFIX), Contents(snapshot_of(example)))
    index = [{key: getattr(each, key) for key in ("name", "title", "summary", "source")} for each in ALL]
    (EXAMPLES / INDEX).write_text(json.dumps(index, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
