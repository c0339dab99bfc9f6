"""Shared by the benchmarks: both sides are timed in turn, in one process, with all compiled code loaded."""

import os
import time
import warnings
from unittest.mock import patch

from threadpoolctl import threadpool_limits

from engine.compiled import load_all


def best_seconds(*works, repeats=5, patience=float("inf"), all_cores=False):
    """The least time of each piece of work. Work that takes over `patience` seconds is not repeated.

    It is processor time on one thread or, with `all_cores`, the time that passes.
    """
    load_all()
    best, clock = [float("inf")] * len(works), time.perf_counter if all_cores else time.process_time
    threads = {} if all_cores else {"FITSCOPE_THREADS": "1"}
    with threadpool_limits(1), patch.dict(os.environ, threads), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for _ in range(repeats):
            for i, work in enumerate(works):
                began = clock()
                work()
                best[i] = min(best[i], clock() - began)
            if sum(best) > patience:
                break
    return best


def report(title, ours, theirs, note="", on_all_cores=None):
    figures = f"{ours * 1e3:9.2f} ms {theirs * 1e3:9.2f} ms {theirs / ours:6.1f}×"
    if on_all_cores:
        figures += f"  all cores {theirs / on_all_cores:6.1f}×"
    print(f"{title:<52}{figures}  {note}", flush=True)
