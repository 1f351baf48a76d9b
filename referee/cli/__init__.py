"""The `kings-referee` command. Each subcommand is a module here that defines `command`."""

import importlib
import io
import os
import pkgutil
import sys
from difflib import get_close_matches

import click

EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130
_ESCAPED = "backslashreplace"


class Commands(click.Group):
    """Imports a command only when asked for, so that `replay` never pays for loading OpenCV."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and (close := get_close_matches(args[0].lower(), names, n=1)):
            raise click.ClickException(f"There is no command {args[0]!r}. Did you mean {close[0]}?")
        return super().resolve_command(ctx, args)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kings-referee")
def cli() -> None:
    """A camera referee and scorekeeper for Kings in the Corner."""


def _make_streams_usable() -> None:
    """A closed stream acts as an empty one, and a letter that the terminal's encoding lacks is written as an escape."""
    for name, mode, errors in (("stdin", "r", "replace"), ("stdout", "w", _ESCAPED), ("stderr", "w", _ESCAPED)):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8", errors=errors))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper) and stream.errors != errors:
            stream.reconfigure(errors=errors)


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status. Every refusal is one line on standard error."""
    _make_streams_usable()
    try:
        return cli.main(arguments, prog_name="kings-referee", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        cause = " ".join(error.format_message().split())
        context = error.ctx if isinstance(error, click.UsageError) else None
        print(f"{cause} See '{context.command_path} --help'." if context else cause, file=sys.stderr)
        return EXIT_BAD_INPUT
    except OSError as error:  # commands word their own files' faults, so this is mostly output sent to a full disk
        print(f"Cannot go on: {error}. Check that the disk has space and can be written.", file=sys.stderr)
        return EXIT_BAD_INPUT
    except ImportError as error:
        if error.name != "cv2":
            raise
        print(f"OpenCV cannot load: {error}. On Debian, run 'sudo apt install libgl1 libglib2.0-0'.", file=sys.stderr)
        return EXIT_BAD_INPUT
    except click.Abort:
        return EXIT_INTERRUPTED
