"""The command line. A command is a module with `add_arguments(parser)` and `run(args)`.

Only the chosen command's module is imported, so that none waits for another's libraries.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Literal, NamedTuple

from userfiles.errors import UserError, suggest
from userfiles.version import VERSION


class Command(NamedTuple):
    summary: str
    # "use" makes a missing database and refuses an old one; "own" leaves that to the command.
    database: Literal["none", "use", "own"] = "none"


COMMANDS = {
    "demo": Command("build the seven-condition study and serve it", "own"),
    "init": Command("write a commented protocol to edit"),
    "corpus": Command("say what a corpus holds, and what was dropped from it"),
    "generate": Command("write poems to standard output"),
    "stream": Command("print a Markov stream to curate"),
    "power": Command("find how many participants and poems a study needs"),
    "create": Command("make a study and its poems from a protocol", "use"),
    "poems": Command("write a study's poems as CSV, or add their translations", "use"),
    "open": Command("freeze a study's plan and let participants in", "use"),
    "pause": Command("stop admitting participants for now", "use"),
    "close": Command("stop admitting participants for good", "use"),
    "status": Command("show how far a study has come, or list the studies", "use"),
    "payments": Command("print the approval list or the bonus file for a panel", "use"),
    "links": Command("print the links to hand out", "use"),
    "exclude": Command("list a study's exclusions, or overrule one", "use"),
    "export": Command("write a study's data, tables and report to a folder", "use"),
    "analyze": Command("compare the conditions of a study, or of any table of ratings"),
    "serve": Command("run the production server", "own"),
    "signin": Command("print a one-time sign-in link for a researcher", "use"),
    "backup": Command("copy everything to one file", "own"),
    "restore": Command("bring a backup back", "own"),
    "migrate": Command("back up the database, then upgrade it to this version", "own"),
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # A Windows pipe would choke on Hindi.
    try:
        _dispatch(arguments)
        sys.stdout.flush()
    except UserError as error:
        print(f"versejury: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # `| head` has read enough; the last flush must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def set_up_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "studyapp.settings"
    django.setup()


def usage() -> str:
    commands = "\n".join(f"  {name:<9} {command.summary}" for name, command in COMMANDS.items())
    return (
        "usage: versejury COMMAND [options]\n\n"
        "Find out which way of writing poems people rate higher.\n\n"
        f"commands:\n{commands}\n\n"
        "`versejury COMMAND --help` gives a command's options. "
        "Django's own commands, such as `check`, work too."
    )


def _dispatch(arguments: list[str]) -> None:
    name = arguments[0] if arguments else "--help"
    if name in {"--help", "-h", "help"}:
        print(usage())
    elif name == "--version":
        print(f"versejury {VERSION}")
    elif name in COMMANDS:
        _run(name, arguments[1:])
    else:
        _pass_to_django(arguments)


def _run(name: str, arguments: list[str]) -> None:
    command = COMMANDS[name]
    if command.database != "none":
        set_up_django()
    module = import_module(f"studyapp.cli.{name}")
    parser = argparse.ArgumentParser(
        prog=f"versejury {name}", description=f"{command.summary[0].upper()}{command.summary[1:]}."
    )
    module.add_arguments(parser)
    args = parser.parse_args(arguments)
    if command.database == "none":
        module.run(args)
        return
    from studyapp.database import ensure_database, explaining_errors

    if command.database == "use":
        ensure_database()
    with explaining_errors():
        module.run(args)


def _pass_to_django(arguments: list[str]) -> None:
    from django.core.management import execute_from_command_line, get_commands

    set_up_django()
    if arguments[0] not in get_commands():
        raise UserError(f"there is no command {arguments[0]!r}. {suggest(arguments[0], COMMANDS)}")
    execute_from_command_line(["versejury", *arguments])
