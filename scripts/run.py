"""Start, test, lint or bundle Fitscope from a checkout. The first run installs what is needed.

python3 scripts/run.py [start [FILE] | test [pytest's options] | lint | bundle [its options]]

FITSCOPE_VENV names a folder to use in place of .venv. FITSCOPE_SUDO=yes lets it use sudo without asking.
"""

# Any Python from 3.6 must be able to read this file and the two that it imports first.
import sys

from launch import limits
from launch.processes import finish_with


def main() -> None:
    action, rest = (sys.argv[1], sys.argv[2:]) if sys.argv[1:] else ("start", [])
    if action not in ("start", "test", "lint", "bundle"):
        sys.exit(__doc__)
    python = limits.better_python()
    if python:
        finish_with(python + sys.argv)

    from launch import actions

    getattr(actions, action)(rest)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.stderr.write("\nStopped. It is safe to run the same command again.\n")
        sys.exit(130)
    except OSError as error:
        sys.exit("Fitscope could not be set up: " + str(error))
