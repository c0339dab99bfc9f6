import gc

import pytest
from PySide6.QtCore import QThread

from gui.widgets.theme import apply_theme
from tests.gui.user import User


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp)


@pytest.fixture(autouse=True)
def own_folder(tmp_path_factory, monkeypatch):
    """Preferences and recovery copies stay out of the real home folder."""
    folder = tmp_path_factory.mktemp("fitscope")
    monkeypatch.setenv("FITSCOPE_HOME", str(folder))
    return folder


@pytest.fixture
def open_window(qtbot, themed):
    """Opens windows with `MainWindow`'s arguments, and gives a `User` for each."""
    gc.disable()  # as in the program: the collector must not run on a worker
    users = []

    def open_one(*arguments, **options):
        user = User(qtbot, *arguments, **options)
        user.close = user.window.close_without_asking  # `user.window.close()` asks about unsaved work
        users.append(user)
        return user

    yield open_one
    for user in users:
        user.close()
        assert not any(thread.isRunning() for thread in user.window.findChildren(QThread))
        user.window.deleteLater()
    users.clear()
    qtbot.wait(1)
    gc.collect(1)


@pytest.fixture
def user(open_window):
    return open_window()
