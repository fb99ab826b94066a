"""Runs a real command, and sends it a signal at an exact point of its work."""

import os
import signal
import subprocess
import sys
from pathlib import Path


def run_until_statement(installation, sql, *arguments):
    """Kills it as it is about to send a statement that contains `sql`."""
    _run(installation, ["statement", sql], arguments, -signal.SIGKILL)


def run_until_file_event(installation, event, folder, count, how, *arguments):
    """Signals it at the `count`th "open" or "os.rename" of a file in the folder."""
    status = 130 if how == signal.SIGINT else -how
    _run(installation, ["file", event, folder, count, int(how)], arguments, status)


def run_until_written(installation, size, *arguments):
    """Has the kernel kill it in the middle of the write that takes any file past this size."""
    _run(installation, ["size", size], arguments, -signal.SIGXFSZ)


def _run(installation, trap, arguments, status):
    result = subprocess.run(
        [sys.executable, "-m", __name__, *map(str, [*trap, "--", *arguments])],
        env=installation.environment,
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
    )
    assert result.returncode == status, f"it was not interrupted: {result.stderr}"


def _at_statement(fragment):
    from django.db import connection

    def trap(execute, sql, *rest):
        if fragment in sql:
            os.kill(os.getpid(), signal.SIGKILL)
        return execute(sql, *rest)

    connection.execute_wrappers.append(trap)


def _at_file_event(wanted, folder, count, how):
    seen = []

    def trap(event, details):
        if event == wanted and str(details[0]).startswith(folder):
            seen.append(details[0])
            if len(seen) == int(count):
                signal.raise_signal(int(how))

    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".
    sys.addaudithook(trap)


def _at_size(size):
    import resource

    sys.dont_write_bytecode = True
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(size), int(size)))


if __name__ == "__main__":
    from studyapp.cli import main

    split = sys.argv.index("--")
    traps = {"statement": _at_statement, "file": _at_file_event, "size": _at_size}
    traps[sys.argv[1]](*sys.argv[2:split])
    sys.exit(main(sys.argv[split + 1 :]))
