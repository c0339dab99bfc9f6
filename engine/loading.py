"""Loads compiled functions in the background, so that the window never waits for Numba."""

import atexit
import gc
import importlib
import os
import subprocess
import sys
from contextlib import suppress
from threading import Event, Thread
from typing import Any

from . import compiled
from .compiled import Compiled

# Seconds for which a thread may keep Python's lock from another. The window needs the lock many times in each frame.
_SWITCH_INTERVAL = 0.0002
SERVE_OPTION = "--serve-compiler"  # a bundle has no Python to start, so it starts itself with this


def load_in_background(delay: float = 0.0) -> None:
    """Begin after `delay` seconds, or as soon as some work cannot do without machine code.

    If the loader fails, each function is loaded by the thread that needs it, as it is without a window.
    """
    if compiled.loader is None:
        compiled.loader = loader = _LoaderThread(delay)
        with suppress(RuntimeError):  # the system allows no more threads
            loader.start()
            atexit.register(loader.stop)


class _NotCached(BaseException):
    pass


class _LoaderThread(Thread):
    """Reads machine code from Numba's cache. A process of its own compiles whatever is not there yet."""

    def __init__(self, delay: float) -> None:
        super().__init__(name="loader", daemon=True)
        self._delay, self._needed = delay, Event()
        self._next: Compiled[..., Any] | None = None
        self._compiler: subprocess.Popen[str] | None = None
        self._stopping = False

    def take_next(self, function: Compiled[..., Any], at_once: bool) -> None:
        self._next = function
        if at_once:
            self._needed.set()

    def stop(self) -> None:
        """Python must not shut down while this thread is inside LLVM."""
        self._stopping = True
        self._needed.set()
        if self._compiler:
            self._compiler.kill()
        self.join()

    def run(self) -> None:
        self._needed.wait(self._delay)
        waiting, interval = list(compiled.FUNCTIONS), sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_INTERVAL)
        try:
            while waiting and not self._stopping:
                function = self._next if self._next and self._next in waiting else waiting[0]
                waiting.remove(function)
                if not _load_from_cache(function):
                    self._compile_elsewhere(function)
                    if not self._stopping:
                        function.load()
                gc.freeze()  # Numba has so many objects that looking through them for garbage would stall the window
        except Exception:
            pass  # the thread that needs a function meets the same error, and reports it
        finally:
            sys.setswitchinterval(interval)
            if self._compiler:
                self._compiler.kill()
                self._compiler.communicate()

    def _compile_elsewhere(self, function: Compiled[..., Any]) -> None:
        """Fill the cache. If that fails, the function is compiled in this process after all."""
        with suppress(OSError):
            self._compiler = self._compiler or subprocess.Popen(
                _compiler_command(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            )
            assert self._compiler.stdin and self._compiler.stdout
            if not self._stopping:
                print(function.plain.__module__, function.plain.__name__, file=self._compiler.stdin, flush=True)
                self._compiler.stdout.readline()


def _compiler_command() -> list[str]:
    if compiled.BUNDLED:
        return [sys.executable, SERVE_OPTION]
    return [
        sys.executable,
        "-c",
        f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()",
        *sys.path,
    ]


def _load_from_cache(function: Compiled[..., Any]) -> bool:
    from numba.core import event

    class RefuseToCompile(event.Listener):
        def on_start(self, _event: object) -> None:
            raise _NotCached

        def on_end(self, _event: object) -> None:
            pass

    with suppress(_NotCached), event.install_listener("numba:compile", RefuseToCompile()):
        function.load()
        return True
    return False


def serve() -> None:
    """The compiling process: it reads a function's name, compiles it into the cache, and answers with a line.

    No thread may wait on the input meanwhile. On Windows, loading SciPy's BLAS would then block until the next line.
    """
    with suppress(OSError):  # the window has gone
        for line in sys.stdin:
            module, name = line.split()
            getattr(importlib.import_module(module), name).load()
            print(flush=True)
    os._exit(0)
