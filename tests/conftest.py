import os
from pathlib import Path

import pytest


def pytest_configure(config):
    from gui.shell.application import HARMLESS_WARNINGS, use_no_screen

    for start in HARMLESS_WARNINGS:
        config.addinivalue_line("qt_log_ignore", f"^{start}")
    if "QT_QPA_PLATFORM" not in os.environ:
        use_no_screen()


@pytest.fixture(scope="session", autouse=True)
def machine_code():
    """Even small work runs as machine code, as it does in a window once that has loaded."""
    from engine import compiled

    compiled.SMALL_WORK = -1
    # A new checkout's cache is empty, and a test that waits for the window must not wait for the compiler.
    if "CI" in os.environ or "FITSCOPE_COMPILE_FIRST" in os.environ:
        compiled.load_all()


@pytest.fixture(scope="session")
def outside_data():
    """The folder of public reference files, which are not part of the project."""
    if "FITSCOPE_TEST_DATA" not in os.environ:
        pytest.skip("set FITSCOPE_TEST_DATA to the folder of reference files")
    return Path(os.environ["FITSCOPE_TEST_DATA"])
