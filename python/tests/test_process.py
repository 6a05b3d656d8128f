"""The installed command, Ctrl-C and the interpreter's lock."""

import _thread
import itertools
import signal
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path

import pytest

from grundy import Game

PROGRAM = Path(sysconfig.get_path("scripts"), "grundy")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["solve", "nim", "3", "5"], 0, "first player wins"),
        (["check", "nim", "--value", "n % 9"], 1, "fails at 9"),
        (["solve", "take 1..2n", "3"], 2, "^"),
        (["solve", "n", "->", "n-1"], 2, "quotes"),
        (["slove"], 2, "Usage: grundy"),
        (["solve", "n -> n + 1", "0", "--time", "50ms"], 3, "no answer"),
    ],
)
def test_the_command_gives_its_exit_statuses(arguments, status, words):
    run = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True)
    assert run.returncode == status and words in run.stdout + run.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGINT to send")
def test_the_command_says_how_far_it_came_at_ctrl_c():
    command = [PROGRAM, "table", "grundys-game", "--to", "10^9", "--format", "bfile", "--time", "60s"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert process.returncode == 3 and "interrupted" in errors


@pytest.mark.parametrize(
    "work",
    [
        lambda: Game("grundys-game").table(10**9),
        lambda: Game("grundys-game").solve(10**9, time=None, strict=True),
        lambda: Game.from_function(lambda n: itertools.repeat(n - 1) if n else []).table(1),
    ],
)
def test_other_threads_run_and_can_interrupt(work):
    """Were the lock held, the timer would not fire, and this would not end."""
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        work()
