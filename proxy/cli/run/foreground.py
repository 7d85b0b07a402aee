"""Runs the command so that it behaves as if it had been started directly."""

import os
import signal
import subprocess
import sys

import typer

from proxy.cli.run.launch import Launch

_FROM_KEYBOARD = ("SIGINT", "SIGQUIT")
_PASSED_ON = (*_FROM_KEYBOARD, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")
# The exit codes that a shell gives.
_NOT_EXECUTABLE, _NOT_FOUND, _KILLED = 126, 127, 128


def run_to_end(launch: Launch) -> int:
    """Returns the command's exit code, or 128 plus the number of the signal that ended it."""
    child: subprocess.Popen[bytes] | None = None
    early_signals: list[int] = []

    def pass_on(number: int, _frame: object) -> None:
        if child is None:
            early_signals.append(number)
        elif not _terminal_sent_it_to_both(number):
            child.send_signal(number)

    for number in signal.Signals:
        # One that is ignored, as under nohup, must stay so for the command.
        if number.name in _PASSED_ON and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, pass_on)
    try:
        # Descriptors that the shell opened for the command, as with `<(…)`, stay open.
        child = subprocess.Popen(launch.words, env=launch.environment, close_fds=False)
    except OSError as error:
        typer.echo(f"Error: Cannot run {launch.words[0]}: {error.strerror}.", err=True)
        raise typer.Exit(
            _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_EXECUTABLE
        ) from None
    for early in early_signals:
        child.send_signal(early)
    exit_code = child.wait()
    return exit_code if exit_code >= 0 else _KILLED - exit_code


def _terminal_sent_it_to_both(number: int) -> bool:
    """Ctrl-C reaches the whole foreground job, and an agent takes a second one as `quit`."""
    if signal.Signals(number).name not in _FROM_KEYBOARD:
        return False
    if sys.platform == "win32":
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:  # noqa: PTH123
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
