"""Lists the packages, which pyproject.toml cannot find by itself under the name `fitscope`."""

from setuptools import find_packages, setup

setup(packages=["fitscope", *(f"fitscope.{name}" for name in find_packages(include=["engine*", "gui*"]))])
