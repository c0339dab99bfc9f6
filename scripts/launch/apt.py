"""Installing what Linux lacks, or saying how to."""

import os
import shutil
import sys

from .libraries import is_present
from .processes import call


def provide(needs: dict[str, str]) -> None:
    """Return once the system has every key. The values are their Debian packages."""
    missing = [name for name in needs if not is_present(name)]
    if not missing:
        return
    # Some other systems have an apt-get, but not Debian's names for packages.
    if not (shutil.which("apt-get") and shutil.which("dpkg")):
        sys.exit(f"Fitscope needs these, which are missing. Install the packages that hold them:\n{_indented(missing)}")

    is_root = os.geteuid() == 0
    sudo = ["sudo"] if not is_root and shutil.which("sudo") else []
    update = [*sudo, "apt-get", "update", "-qq"]
    install = [*sudo, "apt-get", "install", "-y", "--no-install-recommends", *sorted({needs[name] for name in missing})]
    commands = _indented([" ".join(update), " ".join(install)])
    print(f"Fitscope needs some system packages. These commands install them:\n{commands}", file=sys.stderr)
    if not (is_root or sudo):
        sys.exit("Run them as root, or ask an administrator to, and then try again.")
    if sudo and not _may_use_sudo():
        sys.exit("Run them, and then try again.")

    os.environ.setdefault("DEBIAN_FRONTEND", "noninteractive")
    # The lists may be empty or stale. One broken source makes this fail, though the others are enough.
    call(update)
    call([*install, "-qq"])
    if missing := [name for name in missing if not is_present(name)]:
        sys.exit(f"The installation failed, as reported above. These are still missing:\n{_indented(missing)}")


def _may_use_sudo() -> bool:
    if os.environ.get("FITSCOPE_SUDO") == "yes":
        return True
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print("Run them now? [Y/n] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    return bool(answer) and answer.strip().lower() in ("", "y", "yes")


def _indented(lines: list[str]) -> str:
    return "\n".join(f"    {line}" for line in lines)
