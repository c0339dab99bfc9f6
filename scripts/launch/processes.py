"""Running other programs. Python 3.6 must be able to read this file."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn, Sequence, Union  # noqa: UP035

Command = Sequence[Union[str, Path]]  # noqa: UP007


def succeeds(command: Command) -> bool:
    """Whether a command exists and ends well. Its output is dropped."""
    try:
        subprocess.check_output(command, stderr=subprocess.STDOUT)
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


def call(command: Command) -> int:
    """Like `subprocess.call`, but after Ctrl+C the program has time to tidy up."""
    process = subprocess.Popen(command)
    try:
        return process.wait()
    finally:
        process.wait()


def finish_with(command: Command) -> NoReturn:
    """Run a command in place of this process."""
    if os.name == "nt":  # its exec returns to the prompt at once, and splits arguments at spaces
        sys.exit(call(command))
    os.execvp(command[0], list(map(str, command)))
