"""Run Windows Python under Wine on x86-64 Linux, in the checkout. The first run sets it up in `build/wine`.

python3 scripts/wine.py scripts/run.py test    Python's arguments
python3 scripts/wine.py PROGRAM.exe ...        another Windows program, in the same Wine prefix
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / "build" / "wine"
PYTHON = HOME / "python"
PREFIX = HOME / "prefix"
PYTHON_RELEASE = "3.11"  # later ones need WMI and CopyFile2, which Wine 8 lacks
PACKAGES = {"wine": "Debian's wine", "as": "Debian's binutils", "ld": "Debian's binutils", "micromamba": "conda-forge"}

# Functions that Wine 8 lacks, and what answers for each. Qt links to the first two libraries and copes when they
# answer 0. Wheels written in Rust take their random numbers from the third.
STAND_INS = {
    "icuuc": dict.fromkeys(
        """
        UCNV_FROM_U_CALLBACK_SUBSTITUTE UCNV_TO_U_CALLBACK_SUBSTITUTE ucnv_cbFromUWriteUChars ucnv_cbToUWriteUChars
        ucnv_close ucnv_countAvailable ucnv_fromUCountPending ucnv_fromUnicode ucnv_getAvailableName
        ucnv_getFromUCallBack ucnv_getMaxCharSize ucnv_getName ucnv_getStandardName ucnv_getToUCallBack ucnv_open
        ucnv_reset ucnv_setFromUCallBack ucnv_setToUCallBack ucnv_toUCountPending ucnv_toUnicode
        """.split(),  # noqa: SIM905
        "zero",
    ),
    "mscms": dict.fromkeys(
        ["CloseColorProfile", "GetColorProfileFromHandle", "OpenColorProfileW", "WcsCreateIccProfile"], "zero"
    ),
    "bcryptprimitives": {"ProcessPrng": "advapi32.SystemFunction036"},
}
ZERO = ".globl zero\nzero: xor %eax, %eax\nret\n"
OVERRIDES = [
    "ucrtbase,mscms=native,builtin",
    "mscoree,mshtml,winedbg.exe=",  # no dialog offers Mono, Gecko or a debugger
    "winemenubuilder.exe=",  # an installer leaves the Linux desktop's menus alone
]


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def environment(for_python: bool = False) -> dict[str, str]:
    # Wine hides QT_… from Windows programs, and gives them WINEQT_… under that name.
    for_qt = {f"WINE{name}": value for name, value in os.environ.items() if name.startswith("QT_")}
    ours = {
        "WINEPREFIX": str(PREFIX),
        "WINEDLLOVERRIDES": ";".join(OVERRIDES),
        "LC_ALL": "C.UTF-8",  # or file names are limited to ASCII
        "FITSCOPE_VENV": windows_path(HOME / "venv"),
    }
    if for_python:  # a bundle that lacks one of Python's libraries must fail here, as it would on Windows
        ours["WINEPATH"] = ";".join(map(windows_path, (PYTHON, PYTHON / "Library" / "bin")))
    return {"WINEDEBUG": "-all", **os.environ, **for_qt, **ours}


def link(library: Path, exports: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        code, names = Path(folder, "code.o"), Path(folder, "names.def")
        subprocess.run(["as", "-o", code], input=ZERO, text=True, check=True)
        lines = [f"LIBRARY {library.name}", "EXPORTS", *(f"{name} = {target}" for name, target in exports.items())]
        names.write_text("\n".join(lines) + "\n", encoding="ascii")
        subprocess.run(["ld", "-m", "i386pep", "--shared", "--entry", "0", "-o", library, code, names], check=True)


def set_up() -> None:
    """Python and a Wine prefix. The project's dependencies are left to `run.py`, as on Windows."""
    stamp, recipe = HOME / "recipe", repr((PYTHON_RELEASE, STAND_INS))
    if stamp.exists() and stamp.read_text(encoding="ascii") == recipe:
        return
    if missing := [f"{name} (from {source})" for name, source in PACKAGES.items() if not shutil.which(name)]:
        sys.exit(f"Windows Python cannot be set up without {', '.join(missing)}.")
    print("Setting up Windows Python in build/wine; this happens once.", flush=True)
    shutil.rmtree(HOME, ignore_errors=True)
    PREFIX.mkdir(parents=True)
    create = ["micromamba", "create", "--quiet", "--yes", "--platform", "win-64", "--channel", "conda-forge"]
    settings = {"CONDA_OVERRIDE_WIN": "10", "MAMBA_ADD_PIP_AS_PYTHON_DEPENDENCY": "false"}
    subprocess.run([*create, "--prefix", PYTHON, f"python={PYTHON_RELEASE}"], env=os.environ | settings, check=True)
    subprocess.run(["wine", "winecfg", "/v", "win10"], env=environment(), check=True)
    # In the system's folder, every program finds these and no bundle takes them along.
    system = PREFIX / "drive_c" / "windows" / "system32"
    for name, exports in STAND_INS.items():
        link(system / f"{name}.dll", exports)
    (system / "ucrtbase.dll").unlink()  # Wine's lacks the complex functions that NumPy calls
    shutil.copyfile(PYTHON / "ucrtbase.dll", system / "ucrtbase.dll")
    stamp.write_text(recipe, encoding="ascii")


@contextmanager
def desktop() -> Iterator[None]:
    """Keep Wine's desktop and services running.

    Otherwise they inherit the output of the first program that needs them, and its reader waits for ever.
    """
    code = "import ctypes, sys; ctypes.windll.user32.GetDesktopWindow(); print(flush=True); sys.stdin.read()"
    command = ["wine", str(PYTHON / "python.exe"), "-c", code]
    with subprocess.Popen(command, env=environment(for_python=True), stdin=PIPE, stdout=PIPE, stderr=STDOUT) as keeper:
        assert keeper.stdout
        keeper.stdout.readline()
        yield


def run(command: list[str], for_python: bool) -> int:
    """Windows Python cannot start with a Linux file as its output, so all of it comes through a pipe."""
    with subprocess.Popen(
        ["wine", *command], cwd=ROOT, env=environment(for_python), stdin=DEVNULL, stdout=PIPE, stderr=STDOUT
    ) as process:
        assert process.stdout
        while output := os.read(process.stdout.fileno(), 4096):
            sys.stdout.buffer.write(output)
            sys.stdout.buffer.flush()
    return process.returncode


def main() -> int:
    arguments = sys.argv[1:]
    if not arguments:
        sys.exit(__doc__)
    set_up()
    with desktop():
        if arguments[0].lower().endswith(".exe"):
            return run(arguments, for_python=False)
        return run([str(PYTHON / "python.exe"), *arguments], for_python=True)


if __name__ == "__main__":
    sys.exit(main())
