"""Writing reports in the forms that a command was asked for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from rport.check.report.as_html import as_html
from rport.check.report.as_json import as_json
from rport.check.report.as_junit import as_junit
from rport.check.report.as_text import as_text
from rport.check.report.model import Report, overall_status
from rport.io.files import atomic_write

# How each of our files begins. No other file is replaced by one.
_HTML_START = as_html([]).partition("<title>")[0] + "<title>rport: "
_JUNIT_START = as_junit([]).partition(" tests=")[0]


@dataclass
class Output:
    """The options that ``check`` and ``compare`` share. Make it before the long work starts."""

    wants_json: bool = False
    quiet: bool = False
    html: Path | None = None
    junit: Path | None = None

    def __post_init__(self) -> None:
        if self.html and self.junit and self.html.resolve() == self.junit.resolve():
            raise ValueError(f"--html and --junit both name {self.html}")
        for path, _, start in self._files():
            _require_replaceable(path, start)

    def write(self, found: Iterable[Report]) -> int:
        """Show each report as it comes, then write the files. Return the exit status."""
        reports: list[Report] = []
        for report in found:
            if not self.wants_json:
                text = "\n" * bool(reports) + as_text(report, problems_only=self.quiet)
                click.echo(text, err=not report.about)
            reports.append(report)
        if self.wants_json:
            click.echo(as_json(reports))
        for path, render, start in self._files():
            _require_replaceable(path, start)  # The script itself may have written there.
            with atomic_write(path) as file:
                file.write(render(reports).encode())
        return overall_status(reports)

    def _files(self) -> list[tuple[Path, Callable[[Sequence[Report]], str], str]]:
        forms = ((self.html, as_html, _HTML_START), (self.junit, as_junit, _JUNIT_START))
        return [(path, render, start) for path, render, start in forms if path]


def _require_replaceable(path: Path, start: str) -> None:
    """In ``--html a.R b.R`` the name of the page was forgotten, and a.R must not be lost."""
    if not path.resolve().parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(start)) not in (b"", start.encode()):
                raise FileExistsError(
                    f"{path} exists and is not such a report: choose another name"
                )
