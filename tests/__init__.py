"""Tests and benchmarks multiply as the program does. This file runs before any of them loads NumPy."""

import os

from main import BLAS_SETTINGS

os.environ.update(BLAS_SETTINGS)
