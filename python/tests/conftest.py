import os
import signal
import subprocess

import pytest


@pytest.fixture(autouse=True)
def hear_ctrl_c():
    """A job that a shell starts in the background ignores Ctrl+C."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def command_line(tmp_path, monkeypatch):
    """Runs the `shoal` program in an empty folder, and returns what it prints."""
    monkeypatch.chdir(tmp_path)

    def run(arguments: str, stream: str = "stdout") -> str:
        command = [os.environ["SHOAL"], *arguments.split()]
        return getattr(subprocess.run(command, check=True, capture_output=True, text=True), stream)

    return run
