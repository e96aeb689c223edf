"""The ``rport`` command."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rport import __version__

if TYPE_CHECKING:
    from rport.check.report.model import Report

_SCRIPTS = (".r", ".rmd", ".qmd")
_PORTS = (".py", ".ipynb")
_TROUBLE = (OSError, ValueError)
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # At Python's 700, they are a seventh of a long check.
_rscript = click.option(
    "--rscript",
    metavar="PROGRAM",
    envvar="RPORT_RSCRIPT",
    help="The Rscript to run, if not PATH's.",
)
_FILE = click.Path(dir_okay=False, path_type=Path)


def _report_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that make an `Output`."""
    options = [
        click.option("--json", "wants_json", is_flag=True, help="Write the report as JSON."),
        click.option("--html", type=_FILE, help="Also write the report as one web page."),
        click.option("--junit", type=_FILE, help="Also write the report as JUnit XML, for CI."),
        click.option("-q", "--quiet", is_flag=True, help="List only what needs attention."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


class Failure(click.ClickException):
    exit_code = 2


class _NotingDashes(click.Command):
    """Keeps what stood before ``--``, which click itself forgets."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["before dashes"] = list(takewhile("--".__ne__, args))
        return super().parse_args(ctx, args)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rport")
@click.pass_context
def main(context: click.Context) -> None:
    """Prove on your own R script that rport gives R's results."""
    from rport.check.processes import ending_cleanly

    context.with_resource(ending_cleanly())
    atexit.register(gc.freeze)  # Python's last collections would take a quarter of a short check.
    context.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        # Redirected output on Windows is in a code page such as cp1252, which lacks most letters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@main.command()
@click.argument("script", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("arguments", nargs=-1)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The recording to write, such as run.rds.",
)
@click.option("--xz", is_flag=True, help="Compress more, and more slowly.")
@click.option("--no-variables", is_flag=True, help="Leave out the script's top-level variables.")
@click.option("--thorough", is_flag=True, help="Also store the calls that packages make.")
@_rscript
def record(
    script: Path,
    arguments: tuple[str, ...],
    output: Path,
    xz: bool,
    no_variables: bool,
    thorough: bool,
    rscript: str | None,
) -> None:
    """Run SCRIPT (.R, .Rmd or .qmd) in R, and store every call that rport has.

    The recording holds the data of those calls, and the script's top-level variables, for `rport
    compare`. ARGUMENTS go to the script; put -- before them if any starts with a dash. The exit
    status is 2 if the script failed, and otherwise 0.
    """
    from rport.check.run_r import record

    try:
        failure = record(
            script,
            output,
            arguments,
            rscript=rscript,
            echo=sys.stdout,
            compression="xz" if xz else "gzip",
            variables=not no_variables,
            thorough=thorough,
        )
    except _TROUBLE as error:
        raise Failure(str(error)) from None
    if failure:
        raise Failure(f"{failure.splitlines()[0]}. {output} holds the calls made until then.")
    click.echo(f"Recorded in {output}. `rport check` replays it, with or without R.", err=True)


@main.command(cls=_NotingDashes)
@click.argument("target", type=click.Path(exists=True, path_type=Path))
@click.argument("arguments", nargs=-1)
@_report_options
@click.option("--echo", is_flag=True, help="Show the script's own output, on standard error.")
@click.option(
    "--robustness",
    is_flag=True,
    help="Add how often each partition recurs under other seeds and row orders.",
)
@_rscript
def check(
    target: Path,
    arguments: tuple[str, ...],
    echo: bool,
    robustness: bool,
    rscript: str | None,
    **forms: Any,
) -> None:
    """Make each of R's calls in rport, and compare the results.

    TARGET is a script (.R, .Rmd or .qmd), which really runs in R with ARGUMENTS, and writes its
    files; or a recording, or a folder of recordings, which need no R. Several recordings may be
    named.

    \b
    Exit status:
      0  every call agrees
      1  a call differs, or rport refuses it because R answers wrongly
      2  the script failed, or nothing was checked
      3  all that was compared agrees, but the report lists something that was not checked
    """
    from rport.check.report.output import Output

    _refuse_other_scripts(target, arguments)
    if _is_script(target):
        found = _check_script(target, arguments, rscript, echo, robustness)
    else:
        found = _check_recordings([target, *map(Path, arguments)], robustness)
    try:
        sys.exit(Output(**forms).write(found))
    except _TROUBLE as error:
        raise Failure(str(error)) from None


@main.command()
@click.argument("r_side", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("port", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("arguments", nargs=-1)
@_report_options
@click.option("--echo", is_flag=True, help="Show both scripts' own output, on standard error.")
@_rscript
def compare(
    r_side: Path,
    port: Path,
    arguments: tuple[str, ...],
    echo: bool,
    rscript: str | None,
    **forms: Any,
) -> None:
    """Say whether PORT, a Python script, reproduces an R analysis.

    R_SIDE is a script (.R, .Rmd or .qmd), which is run in R; a recording; or text that R printed
    (plain, Markdown or HTML). The last two need no R. ARGUMENTS go to both scripts.

    \b
    Exit status:
      0  the port reproduces the analysis
      1  a call, a variable or a printed result differs
      2  a script failed, or nothing was compared
      3  all that was compared agrees, but the report lists something that was not compared
    """
    from rport.check.comparing import compare_sides
    from rport.check.port.run import Job
    from rport.check.report.output import Output

    if r_side.suffix.lower() in _PORTS:
        raise Failure(f"R's side comes first: rport compare {port} {r_side}")
    if port.suffix.lower() == ".ipynb":
        raise Failure(
            f"{port} is a notebook: make it a script with `jupyter nbconvert --to script`"
        )
    if _is_script(port):
        raise Failure(f"{port} is R, but the second file must be the Python port")
    try:
        output = Output(**forms)
        shown = sys.stderr if echo else None
        report = compare_sides(r_side, _is_script(r_side), Job(port, arguments), rscript, shown)
        sys.exit(output.write([report]))
    except _TROUBLE as error:
        raise Failure(str(error)) from None


@main.command("compile")
def compile_kernels() -> None:
    """Compile all of rport's kernels now, so that no later call has to.

    Use it in a container's build. NUMBA_CACHE_DIR chooses the folder.
    """
    from rport._warm_up import compile_all, writable_folder

    try:
        click.echo(f"Compiling into {writable_folder()}")
    except OSError as error:
        raise Failure(str(error)) from None
    for family in compile_all():
        click.echo(f"Compiled: {family}")


def _refuse_other_scripts(target: Path, arguments: tuple[str, ...]) -> None:
    """A check must not pass on the strength of the first script alone."""
    before_dashes = click.get_current_context().meta["before dashes"]
    if target.suffix.lower() in _PORTS:
        raise Failure(f"{target} is Python: judge it with `rport compare analysis.R {target}`")
    for word in (word for word in arguments if word in before_dashes):
        if Path(word).suffix.lower() in _PORTS:
            raise Failure(
                f"`check` does not run {word}. To see whether it reproduces the analysis, use "
                f"`rport compare {target} {word}`. To pass it to the script, put -- before it"
            )
        if _is_script(target) and _is_script(Path(word)):
            raise Failure(f"check one script at a time, or put -- before {word} to pass it on")


def _is_script(path: Path) -> bool:
    return path.suffix.lower() in _SCRIPTS and os.path.isfile(path)


def _check_script(
    script: Path, arguments: tuple[str, ...], rscript: str | None, echo: bool, robustness: bool
) -> Iterator["Report"]:
    from rport.check.r_process import started
    from rport.check.report.model import Report

    try:
        with started(script, arguments, rscript=rscript, echo=sys.stderr if echo else None) as in_r:
            from rport.check.findings import checked_as_it_runs

            report = checked_as_it_runs(in_r, robustness=robustness)
        yield report
    except _TROUBLE as error:
        yield Report(str(script), failure=f"Error: {error}")


def _check_recordings(targets: list[Path], robustness: bool) -> Iterator["Report"]:
    from rport.check.findings import checked
    from rport.check.recording import NotRecordingError, read_recording
    from rport.check.report.model import Report

    for target in targets:
        in_folder = target.is_dir()
        listed = sorted(target.glob("*.[rR][dD][sS]")) if in_folder else [target]
        passed_over = 0
        for path in listed:
            try:
                yield checked(read_recording(path), str(path), robustness=robustness)
            except _TROUBLE as error:
                if in_folder and isinstance(error, NotRecordingError):
                    click.echo(f"Passing over {path}, which is not a recording.", err=True)
                    passed_over += 1
                else:
                    yield Report(str(path), failure=f"Error: {error}")
        if passed_over == len(listed):
            yield Report(str(target), failure="Error: this folder holds no recording (.rds)")
