"""`scripts/run.py`, with stand-ins for apt and sudo, and a tiny project that installs with no network."""

import ast
import io
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from scripts.launch import apt, environment, libraries, limits
from scripts.launch.limits import Python, System

ROOT = Path(__file__).parents[1]
LINUX = System("Linux", "x86_64", (2, 39))
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.mark.parametrize(
    ("last_refused", "first_version", "words"),
    [
        (System("Linux", "x86_64", (2, 33)), (2, 34), "glibc 2.34 or later, and this one has 2.33"),
        (System("Linux", "aarch64", (2, 38)), (2, 39), "glibc 2.39"),
        (System("Linux", "x86_64", ()), (2, 34), "another C library"),
        (System("Darwin", "arm64", (21, 6)), (22, 0), "macOS 13"),
        (System("Windows", "amd64", (10, 0, 17134)), (10, 0, 17763), "Windows 10, version 1809"),
    ],
)
def test_an_old_system_is_told_what_it_needs(last_refused, first_version, words):
    assert words in limits.system_complaint(last_refused)
    assert limits.system_complaint(last_refused._replace(version=first_version)) is None


def test_a_processor_with_no_wheels_is_named():
    assert "Linux on armv7l" in limits.system_complaint(System("Linux", "armv7l", (2, 41)))


@pytest.mark.parametrize(
    ("system", "python", "words"),
    [
        (LINUX, Python((3, 9), 64, False), "from 3.11 to 3.15, and this is Python 3.9"),
        (LINUX, Python((3, 16), 64, False), "this is Python 3.16"),
        (System("Linux", "x86_64", (2, 36)), Python((3, 15), 64, False), "from 3.11 to 3.14"),
        (LINUX, Python((3, 14), 64, True), "free-threaded"),
        (System("Windows", "win32", (10, 0, 26100)), Python((3, 13), 32, False), "32-bit"),
        (System("Windows", "arm64", (10, 0, 26100)), Python((3, 11), 64, False), "from 3.12 to 3.14"),
        (System("Darwin", "x86_64", (24, 0)), Python((3, 14), 64, False), "from 3.11 to 3.13"),
        (System("Darwin", "arm64", (22, 6)), Python((3, 15), 64, False), "from 3.11 to 3.14"),
    ],
)
def test_a_python_with_no_wheels_is_told_what_is_needed(system, python, words):
    assert words in limits.python_complaint(system, python)
    assert limits.python_complaint(system, Python((3, 13), 64, False)) is None


def test_the_project_declares_the_same_pythons():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = [(3, minor) for minor in range(30) if f"3.{minor}" in SpecifierSet(project["requires-python"])]
    assert (declared[0], declared[-1]) == limits.python_range(LINUX)


@pytest.mark.parametrize(("processor", "allowed"), [("x86_64", False), ("arm64", True)])
def test_only_an_intel_mac_is_kept_to_numbas_last_wheel_for_it(processor, allowed):
    mac = {"sys_platform": "darwin", "platform_machine": processor}
    numbas = [need for need in map(Requirement, environment.requirements(None)) if need.name == "numba"]
    assert all("0.63" in need.specifier for need in numbas if not need.marker or need.marker.evaluate(mac)) == allowed


@pytest.mark.parametrize("name", ["run.py", "launch/__init__.py", "launch/limits.py", "launch/processes.py"])
def test_what_an_old_python_reads_has_no_newer_syntax(name):
    nodes = list(ast.walk(ast.parse((ROOT / "scripts" / name).read_text(encoding="ascii"), feature_version=(3, 7))))
    # An old Python works annotations out, and fails at `list[str]` or `str | None` unless it is quoted.
    annotations = [getattr(node, field, None) for node in nodes for field in ("annotation", "returns")]
    assert not [ast.unparse(each) for each in annotations if isinstance(each, ast.Subscript | ast.BinOp)]


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a shell script on a PATH that holds nothing else."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def add(name, script=""):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return add


@on_linux
def test_an_old_python_finds_one_that_works(program, monkeypatch):
    monkeypatch.setattr(limits, "this_python", lambda: Python((3, 9), 64, False))
    program("python3.13", "exit 127")  # as pyenv's does for a version that is not selected
    with pytest.raises(SystemExit, match=r"this is Python 3\.9\. Install one"):
        limits.better_python()
    program("python3.12", f'exec "{sys.executable}" "$@"')
    assert limits.better_python() == ["python3.12"]


@pytest.mark.parametrize(
    ("session", "window", "more"),
    [
        ({}, True, {}),
        ({"DISPLAY": ":0"}, True, libraries.X11),
        ({"DISPLAY": ":0"}, False, {}),
        ({"DISPLAY": ":0", "WAYLAND_DISPLAY": "wayland-0"}, True, libraries.WAYLAND),
        ({"XDG_SESSION_TYPE": "wayland"}, True, libraries.WAYLAND),
        ({"WAYLAND_DISPLAY": "wayland-0", "QT_QPA_PLATFORM": "xcb"}, True, libraries.X11),
        ({"DISPLAY": ":0", "QT_QPA_PLATFORM": "offscreen"}, True, {}),
    ],
)
def test_only_the_sessions_own_libraries_are_needed(session, window, more, monkeypatch):
    monkeypatch.setattr(os, "environ", session)
    needs = libraries.for_qt(window)
    monkeypatch.undo()
    assert needs == libraries.ALWAYS | more


class Terminal(io.StringIO):
    def isatty(self):
        return True


@on_linux
class TestSystemPackages:
    INSTALL = "apt-get install -y --no-install-recommends gadgets"

    @pytest.fixture(autouse=True)
    def debian(self, program, tmp_path, monkeypatch):
        """A user's Debian, where one source is broken and installing gives the program `gadget`."""
        self.log, self.screen, self.patch = tmp_path / "log", Terminal(), monkeypatch
        self.log.touch()
        install = f'[ $1 = install ] && /bin/cp "{tmp_path}/dpkg" "{tmp_path}/gadget"'
        program("apt-get", f'echo apt-get "$@" >> "{self.log}"; {install}')
        program("sudo", f'printf "sudo " >> "{self.log}"; "$@"')
        program("dpkg")
        monkeypatch.setattr(os, "geteuid", lambda: 1000)
        monkeypatch.setenv("DEBIAN_FRONTEND", "noninteractive")
        monkeypatch.delenv("FITSCOPE_SUDO", raising=False)

    def provide(self, typed=None, needs=None):
        with self.patch.context() as patch:
            patch.setattr(sys, "stdin", io.StringIO("y\n") if typed is None else Terminal(typed))
            patch.setattr(sys, "stderr", self.screen)
            apt.provide(needs or {"libc.so.6": "libc6", "gadget": "gadgets"})
        return self.log.read_text().splitlines()

    def test_nothing_happens_when_nothing_is_missing(self):
        assert self.provide(needs={"libc.so.6": "libc6"}) == []
        assert not self.screen.getvalue()

    def test_root_installs_only_what_is_missing_without_asking(self):
        self.patch.setattr(os, "geteuid", lambda: 0)
        assert self.provide() == ["apt-get update -qq", f"{self.INSTALL} -qq"]

    @pytest.mark.parametrize("typed", ["y\n", "Yes\n", "\n"])
    def test_a_user_who_agrees_installs_through_sudo(self, typed):
        assert self.provide(typed) == ["sudo apt-get update -qq", f"sudo {self.INSTALL} -qq"]

    def test_consent_can_be_given_beforehand(self):
        self.patch.setenv("FITSCOPE_SUDO", "yes")
        assert self.provide()[-1] == f"sudo {self.INSTALL} -qq"

    @pytest.mark.parametrize("typed", ["n\n", "what?\n", "", None])
    def test_without_consent_the_command_is_only_shown(self, typed):
        with pytest.raises(SystemExit, match="Run them"):
            self.provide(typed)
        assert f"sudo {self.INSTALL}\n" in self.screen.getvalue()
        assert not self.log.read_text()

    def test_without_sudo_it_is_for_an_administrator(self, tmp_path):
        (tmp_path / "sudo").unlink()
        with pytest.raises(SystemExit, match="administrator"):
            self.provide("y\n")
        assert f"    {self.INSTALL}\n" in self.screen.getvalue()
        assert not self.log.read_text()

    def test_a_failed_installation_names_what_is_still_missing(self):
        with pytest.raises(SystemExit, match=r"still missing:\n    libnothing\.so\.1$"):
            self.provide("y\n", {"gadget": "gadgets", "libnothing.so.1": "libnothing1"})

    @pytest.mark.parametrize("absent", ["apt-get", "dpkg"])
    def test_another_system_is_given_the_libraries_names(self, absent, tmp_path):
        (tmp_path / absent).unlink()
        with pytest.raises(SystemExit, match=r"hold them:\n    libnothing\.so\.1$"):
            self.provide("y\n", {"libc.so.6": "libc6", "libnothing.so.1": "libnothing1"})


@pytest.mark.parametrize("shared", [True, False])
def test_another_systems_environment_is_left_alone(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "ROOT", tmp_path)
    monkeypatch.delenv("FITSCOPE_VENV", raising=False)
    (tmp_path / ".venv" / (environment.OTHER_PROGRAMS if shared else environment.PROGRAMS)).mkdir(parents=True)
    assert environment.usual_folder().name == (f".venv-{sys.platform}" if shared else ".venv")
    monkeypatch.setenv("FITSCOPE_VENV", str(tmp_path / "mine"))
    assert environment.usual_folder() == tmp_path / "mine"


def test_a_checkout_starts_after_each_kind_of_failure(tmp_path):
    """One story, because making an environment takes seconds."""
    checkout, wheels = tmp_path / "my checkout", tmp_path / "wheels"
    shutil.copytree(ROOT / "scripts" / "launch", checkout / "scripts" / "launch")
    shutil.copy(ROOT / "scripts" / "run.py", checkout / "scripts")
    (checkout / "pyproject.toml").write_text('[project]\ndependencies = ["tiny"]\n')
    (checkout / "main.py").write_text("import sys, tiny; print(sys.argv[1:]); sys.exit(7)")
    wheels.mkdir()
    settings = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheels.as_uri(), "QT_QPA_PLATFORM": "offscreen"}

    def start():
        command = [sys.executable, checkout / "scripts" / "run.py", "start", "a file.csv"]
        variables = os.environ | settings | {"FITSCOPE_VENV": ""}
        return subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    # What is left of an environment whose Python has gone.
    folder = checkout / ".venv"
    (folder / environment.PROGRAMS).mkdir(parents=True)
    (folder / "pyvenv.cfg").write_text("home = /gone\n")
    (folder / "stale").touch()
    failed = start()
    assert failed.returncode == 1 and "Traceback" not in failed.stderr
    assert "No matching distribution found for tiny" in failed.stderr and "run this command again" in failed.stderr
    assert not (folder / "stale").exists()

    # Ctrl+C has stopped pip after it wrote the package's records, and before its code.
    records = {
        "tiny-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
        "tiny-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "tiny-1.dist-info/RECORD": "",
    }
    with zipfile.ZipFile(wheels / "tiny-1-py3-none-any.whl", "w") as wheel:
        for name, text in (records | {"tiny.py": ""}).items():
            wheel.writestr(name, text)
        wheel.extractall(next(folder.glob(environment.PACKAGES)), list(records))
    (folder / "kept").touch()
    first, second = start(), start()
    assert (first.returncode, first.stdout) == (second.returncode, second.stdout) == (7, "['a file.csv']\n")
    assert "Installing" in first.stderr and not second.stderr
    assert (folder / "kept").exists()
