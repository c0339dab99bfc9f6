import csv
import io
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence

import engine
from engine.data.presets import preset_dataset
from engine.explain.explanation import Explanation
from engine.explain.expression import Number
from engine.explain.formula import Formula
from engine.explain.latex import as_latex
from engine.export.gif import TRAILER, GifEncoder, evenly
from engine.export.history import history_csv, row_spacing
from engine.playback.frames import Job

AWKWARD = [
    "50% of $a_b^c & #1 {x} ~\\",
    "a\n\nb ²₁²′ <|> `\"--' é ñ ß 中 🙂 \u0302\x00",
    "\\end{document}",
    "[x]",
    "₁x̂̂",
]


def test_a_formula_in_latex():
    formula = Formula("ŵ₁₂", -0.5, "mean(δ · a²)", Number(1e-5) * Number(-50_000), remark="50% off", assigns=True)
    latex = as_latex([("A & B", "Why “é”?", Explanation("", (formula,)).working().lines())])
    assert r"\section*{A \& B}" + "\n" + r"Why {``}\'{e}{''}?" in latex
    expected = r"\hat{w}_{12}\leftarrow\text{mean}(\delta\cdota^{2})=1\times10^{-5}\cdot(-50000)=\boxed{-0.5}$"
    assert expected + r"\quad{\small50\%off}" in latex.replace(" ", "")


def explanations(names, labels):
    generator = np.random.default_rng(0)
    X = {name: generator.normal(size=30) for name in names} | {"kind": np.resize(np.array(labels, object), 30)}
    for kind in engine.LEARNERS:
        for task in kind.tasks:
            y = np.arange(30.0) if task == "regression" else np.resize(np.array(labels[:3], object), 30)
            steps = zip(range(4), kind().for_task(task).steps(X, y), strict=False)
            for _, step in steps:
                yield from step.phases()
            yield step.model.explain({name: cells[0] for name, cells in X.items()})


def test_every_sign_of_our_own_has_a_latex_form():
    assert "anychar" not in "".join(each.working().latex(rows=3) for each in explanations(["a", "b"], ["p", "q", "r"]))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_for_every_learner_and_any_name(tmp_path):
    found = list(explanations(AWKWARD, AWKWARD))
    found.append(Explanation(" ".join(AWKWARD), tuple(Formula(name, 1, name, remark=name) for name in AWKWARD)))
    latex = as_latex((AWKWARD[1], each.sentence, each.working().lines(rows=3)) for each in found)
    assert latex.isascii() and latex.count(r"\end{document}") == 1
    (tmp_path / "sums.tex").write_text(latex)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "sums.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, result.stdout[-1500:]
    assert "Missing character" not in (tmp_path / "sums.log").read_text("latin-1")


def test_the_history_is_the_run():
    job = Job(engine.MLP(max_iter=3, hidden_layer_sizes=(2,)), preset_dataset("moons"))
    rows = list(csv.DictReader(io.StringIO(history_csv(job, 10**9, 20))))
    assert [int(row["step"]) for row in rows] == [0, 20, 40, 42] and rows[-1]["epoch"] == "3"
    run = job.learner.begin(job.dataset.training_problem())
    end, test = run.finish(), job.dataset.is_test
    assert [float(cell) for cell in list(rows[-1].values())[6:]] == list(run.weights(end))
    right = run.model(end).predict(job.dataset.inputs) == np.array(job.dataset.classes)[job.dataset.target]
    assert float(rows[-1]["test accuracy"]) == pytest.approx(right[test].mean())
    assert (row_spacing(job, 5000, 1), row_spacing(job, 14 * 20_000, 14)) == (1, 56)


def test_a_rare_colour_survives_beside_a_gradient():
    across, down = np.meshgrid(np.arange(200), np.arange(200))
    frame = np.stack([180 + across // 4, 200 + down // 4, 230 + 0 * down], axis=-1).astype(np.uint8)
    frame[5, 5] = 28, 36, 49
    with Image.open(io.BytesIO(GifEncoder().frame(frame, 100) + TRAILER)) as gif:
        assert np.abs(np.array(gif.convert("RGB")).astype(int) - frame).max() <= 6


def test_a_gif_decodes_to_its_frames():
    frames = np.full((4, 20, 31, 3), 255, np.uint8)
    frames[1:, 5:9, 7:20] = 0, 114, 178
    frames[3, 15, 2] = frames[3, 6, 8] = 230, 159, 0
    encoder = GifEncoder()
    content = b"".join(encoder.frame(frame, 100 * (i + 1)) for i, frame in enumerate(frames)) + TRAILER
    with Image.open(io.BytesIO(content)) as gif:
        assert gif.info["loop"] == 0
        read = [(np.array(frame.convert("RGB")), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
    assert (np.array([pixels for pixels, _ in read]) == frames).all()
    assert [duration for _, duration in read] == [100, 200, 300, 400]
    assert (evenly(2, 5, 60), evenly(0, 100, 3)) == ([2, 3, 4, 5], [0, 50, 100])
