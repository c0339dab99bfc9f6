"""A lesson with every kind of page, its copy for students, and work that is handed in for it."""

from engine.lessons.capture import capture
from engine.lessons.files import load_draft, load_lesson, save_for_students
from engine.lessons.hand_in import save_work
from engine.lessons.work import GapEntry, PageWork, Work

ASSIGNMENT = """format = "fitscope lesson"
version = 2
title = "Week 3: naïve rules"

[[page]]
title = "A number"
question = "What is {formula: 3 / 2^3}?"
answer = 0.375
tolerance = 0.01
hint = "Work out the power first."
scene = { tab = "Logistic", preset = "blobs", size = 20, view = "cost", kept_runs = [{ solver = "newton" }] }

[[page]]
title = "A task"
task = "Halve the rate."
check = ["learning_rate = 0.25", "train_accuracy > 0.4"]
show = { settings = { learning_rate = 0.25 } }

[page.scene]
tab = "Perceptron"
settings = { learning_rate = 0.5 }
points = [[0, 0, "-"], [0, 1, "-"], [1, 0, "-"], [1, 1, "+"]]
playhead = 3
working = "diagram"
digits = 4

[[page]]
title = "A choice"
question = "Which scores better?"
choices = ["The tree", "The neighbours"]
answer = 2
scene = { tab = "Tree", preset = "unbalanced", size = 30, score = "f1", enlarge = "canvas" }

[[page]]
title = "Practice"
practice = { kind = "id3", seed = 4 }
"""


def write_assignment(folder, hand_ins, defaults):
    """Returns the lecturer's lesson."""
    own = folder / "assignment.fitlesson"
    own.write_text(ASSIGNMENT, "utf-8")
    save_for_students(folder / "for students.fitlesson", load_draft(own), defaults)
    lesson = load_lesson(own, defaults)
    page = lesson.pages[1]
    # With no starting scene, the data is stored in the hand-in.
    for name, said, stage, start in (("Zoë", "3/8", page.goal, page.stage), ("=Bo <b>", "2", page.stage, None)):
        scene, stored = capture(stage.snapshot, stage.view, start)
        gaps = tuple(GapEntry(f"{each.value:.3f}", "right", 0, 0) for each in lesson.pages[3].practice.questions)
        pages = {
            0: PageWork(said, done=True),
            1: PageWork(scene=scene, hinted=not start, done=True),
            2: PageWork("2", done=True),
            3: PageWork(gaps=gaps if start else (GapEntry(said, "wrong", 1, 1), *gaps[1:]), done=bool(start)),
        }
        save_work(
            hand_ins / f"work {bool(start):d}.fithandin", Work(lesson.fingerprint, lesson.title, name, pages, stored)
        )
    return lesson
