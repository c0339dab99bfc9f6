"""Lists the packages, which pyproject.toml cannot find by itself under the name `fitscope`."""

from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

# It is not in the checkout, where pytest and mypy would take the folder's own name for the top package.
INIT = '''"""Fitscope. The learners are in `fitscope.engine`."""

__all__ = ["figure", "load", "show"]


def __getattr__(name):
    # Late, because the window must set up its process before NumPy loads.
    if name not in __all__:
        raise AttributeError(f"module 'fitscope' has no attribute {name!r}")
    from . import interactive

    return getattr(interactive, name)


def __dir__():
    return [*globals(), *__all__]
'''


class BuildWithInit(build_py):
    def run(self):
        super().run()
        if not self.editable_mode:
            Path(self.build_lib, "fitscope", "__init__.py").write_text(INIT, encoding="utf-8")


setup(
    packages=["fitscope", *(f"fitscope.{name}" for name in find_packages(include=["engine*", "gui*"]))],
    cmdclass={"build_py": BuildWithInit},
)
