"""The `whichside` command. Each module in `commands` adds its own with `register(app)`."""

import atexit
import gc
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from whichside.cli import commands
from whichside.cli.threads import share_cores
from whichside.common.errors import (
    DeadlineError,
    InvalidInputError,
    UnavailableError,
    WhichsideError,
)

EXIT_CODES = {InvalidInputError: 2, UnavailableError: 3, DeadlineError: 4}
LONG_RUNNING = {"bench", "run", "serve"}
RARE_COLLECTIONS = 200_000


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"whichside {version('whichside')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Say what tells two sets of drawings apart, in English and in Prolog.

    Exit codes: 0 done, 1 failed, 2 bad input, 3 a server or program is missing, 4 out of time.
    """


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """With every command or, if `arguments` begin with the name of a module, only with its own.

    Such a module may have `begin(arguments)`, for slow work that can start before they are parsed.
    """
    app = typer.Typer(
        name="whichside",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    named = [name for name in names if name.replace("_", "-") in arguments[:1]]
    for name in named or names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        if named and hasattr(module, "begin"):
            module.begin(arguments)
        module.register(app)
    return app


def _fail(message: str, code: int) -> NoReturn:
    print(f"whichside: {message}", file=sys.stderr)
    sys.exit(code)


def main() -> None:
    share_cores()
    if LONG_RUNNING.isdisjoint(sys.argv[1:2]):
        # Starting and ending are most of a command's time, and collecting garbage during the
        # imports and at exit would add a tenth to it.
        gc.set_threshold(RARE_COLLECTIONS)
        atexit.register(gc.freeze)
    # Or pydantic would look through every installed package as soon as an option is parsed.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # Files are read as UTF-8, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        build_app(sys.argv[1:])()
    except WhichsideError as error:
        codes = (code for kind, code in EXIT_CODES.items() if isinstance(error, kind))
        _fail(str(error), next(codes, 1))
    except OSError as error:
        if error.filename is None:  # Such as a full disk.
            _fail(str(error), 1)
        _fail(f"{error.filename}: {error.strerror}", EXIT_CODES[InvalidInputError])
    except ValueError as error:
        from pydantic import ValidationError

        from whichside.common.validation import describe

        if not isinstance(error, ValidationError):
            raise
        _fail(describe(error.errors()), EXIT_CODES[InvalidInputError])


if __name__ == "__main__":
    main()
