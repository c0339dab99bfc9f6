"""The window, its pictures and its documents, from Python. Qt runs in another process, so it cannot harm a kernel."""

import os
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Thread
from typing import Any

from .engine import LEARNERS, InputError, Learner
from .engine.arrays import Array
from .engine.document.exchange import columns_of, dataset_of, load_job, save_job
from .engine.storage.atomic import replacing
from .main import BLAS_SETTINGS

__all__ = ["figure", "load", "show"]


@dataclass(frozen=True)
class Window:
    """A window that `show` opened. It stays open when Python ends."""

    process: subprocess.Popen[bytes]

    def close(self) -> None:
        """End it at once, without saving."""
        self.process.terminate()
        self.process.wait()

    def __repr__(self) -> str:
        return f"Fitscope window ({'open' if self.process.poll() is None else 'closed'})"


@dataclass(frozen=True)
class Picture:
    """A picture or an animation, which a notebook shows inline. `data` is the bytes of its file."""

    format: str
    data: bytes = field(repr=False)

    def save(self, path: str | Path) -> None:
        """Write it to a file whose name ends as its format does."""
        if Path(path).suffix.lower() != f".{self.format}":
            raise InputError(f"The file's name must end in .{self.format}. For another kind, give figure a format.")
        with replacing(Path(path)) as file:
            file.write(self.data)

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_html_(self) -> str | None:
        kind = {"gif": "gif", "svg": "svg+xml"}.get(self.format)
        return kind and f'<img alt="Fitscope figure" src="data:image/{kind};base64,{b64encode(self.data).decode()}">'


def show(X: Any, y: Any, learner: Learner[Any], *, positive: Any = None, fill_labels: bool = False) -> Window:
    """Open the window on the run that `learner.fit(X, y)` makes, and return as soon as it is open."""
    with _handed_over(X, y, learner, positive, fill_labels) as path, TemporaryFile() as errors:
        process = _start(path, [], stdout=subprocess.PIPE, stderr=errors, start_new_session=True)
        assert process.stdout
        with process.stdout as said:
            is_open = any(line.strip() == b"open" for line in said)
        if not is_open:
            process.wait()
            errors.seek(0)
            cause = errors.read().decode(errors="replace")
            raise RuntimeError(f"The window could not open. fitscope.figure needs no display.\n{cause}")
    Thread(target=process.wait, daemon=True).start()
    return Window(process)


def figure(
    X: Any,
    y: Any,
    learner: Learner[Any],
    *,
    view: str | None = None,
    at: int | str | None = None,
    format: str = "png",
    positive: Any = None,
    fill_labels: bool = False,
    **options: Any,
) -> Picture:
    """One of the window's cards, for the run that `learner.fit(X, y)` makes. It needs no display.

    `view` is a card, such as "Canvas" or "Loss", or "all". `at` is a step, "start", or by default "end".
    `format` is "png", "svg", "pdf", or "gif" for an animation of the run.
    `options` are those of `fitscope render`, such as `width`, `title`, `frames` and `fps`.
    """
    if format not in ("png", "svg", "pdf", "gif"):
        raise InputError(f'format must be "png", "svg", "pdf" or "gif", not {format!r}.')
    with _handed_over(X, y, learner, positive, fill_labels) as path:
        out = path.with_suffix(f".{format}")
        given = {**options, "view": view, "at": at, "out": out}
        words = [f"--{name}={value}" for name, value in given.items() if value is not None]
        with _start(path, words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            try:
                errors = process.communicate()[1].decode(errors="replace")
            finally:
                process.terminate()  # if the cell was interrupted
        if process.returncode == 0:
            return Picture(format, out.read_bytes())
    _, refused, cause = errors.rpartition("fitscope render: ")
    if refused:
        raise InputError(cause.strip().removeprefix("error: ").removeprefix(f"{out} was not saved. "))
    raise RuntimeError(f"The figure could not be drawn.\n{errors}")


def load(path: str | Path, rows: str = "all") -> tuple[dict[str, Array], Array, Learner[Any]]:
    """`X, y, learner` from the tab that a document was saved on. `rows` is "all", "training" or "test"."""
    job = load_job(Path(path), LEARNERS)
    return *columns_of(job.dataset, rows), job.learner


@contextmanager
def _handed_over(X: Any, y: Any, learner: Learner[Any], positive: Any, fill_labels: bool) -> Iterator[Path]:
    if not isinstance(learner, Learner):
        raise InputError(f"The third argument must be a learner, such as Perceptron(), not {learner!r:.60}.")
    dataset = dataset_of(X, y, learner, positive, fill_labels)
    with TemporaryDirectory(prefix="fitscope-") as folder:
        path = Path(folder, "run.fitscope")
        save_job(path, dataset, learner)
        yield path


def _start(path: Path, words: list[str], **streams: Any) -> subprocess.Popen[bytes]:
    environment = {**BLAS_SETTINGS, **os.environ, "PYTHONIOENCODING": "utf-8"}
    command = [sys.executable, str(Path(__file__).with_name("handover.py")), str(path), *words]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment, **streams)
