"""Where the bundled program starts."""

import os
import sys
from importlib import import_module

import main
from gui.work.home import own_folder

CHECK_OPTION = "--check-bundle"
SERVE_OPTION = "--serve-compiler"  # as in engine.loading, which is slow to import before main has set up the process


def check(modules: list[str]) -> int:
    """Fail unless the modules can be imported and every loop can be compiled."""
    for name in modules:
        import_module(name)
    from engine.compiled import load_all

    load_all()
    return 0


def start() -> int:
    # The program's own folder may be read-only, or sealed by a signature.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(own_folder() / "compiled"))
    os.environ.update(main.BLAS_SETTINGS | os.environ)  # before NumPy loads
    if sys.argv[1:] == [SERVE_OPTION]:
        from engine.loading import serve

        serve()
    if sys.argv[1:2] == [CHECK_OPTION]:
        return check(sys.argv[2:])
    return main.main()


if __name__ == "__main__":
    sys.exit(start())
