"""Make seeded, generated calls in R and in rport, and compare them.

    python scripts/fuzz.py --total 100000            every script of scripts/fuzz/
    python scripts/fuzz.py kmeans --total 2000       some of them

Each batch is one run of ``Rscript scripts/fuzz/NAME.R SEED COUNT`` under the recorder. The exit
status is 1 if a call differs or is not covered, or if a script fails.
"""

import contextlib
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import click

from rport.check.recording import read_recording
from rport.check.replay import replay
from rport.check.report.wording import summary
from rport.check.run_r import record
from rport.check.verdicts import Verdict

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = {path.stem: path for path in sorted(ROOT.glob("scripts/fuzz/*.R"))}
del SCRIPTS["inputs"]  # The generators that the others share.


@dataclass
class Batch:
    verdicts: Counter[tuple[str, Verdict]] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)
    problems: list[tuple[str, str]] = field(default_factory=list)
    """Each one's kind, and its description."""


def run_batch(name: str, seed: int, count: int, keep: Path, host: tuple[str, ...] = ()) -> Batch:
    """Record and replay one batch. Its recording stays in `keep` only if it has a problem."""
    path = keep / f"{name}-{seed}-{count}.rds"
    with contextlib.chdir(SCRIPTS[name].parent):
        failure = record(SCRIPTS[name], path, [str(seed), str(count)], host=host, thorough=True)
    batch = Batch(problems=[(name, f"{path}: {failure}")] if failure else [])
    for at, replayed in enumerate(replay(read_recording(path))):
        found, call = replayed.comparison, replayed.call
        kind = f"{call.function}: {_without_particulars(found.detail)}"
        batch.verdicts[call.function, found.verdict] += 1
        if found.verdict is Verdict.REFUSED:
            batch.reasons[kind] += 1
        elif not found.agrees:
            batch.problems.append(
                (kind, f"{path} calls[{at}]: {replayed.python or call.text}: {found}")
            )
    if not batch.problems:
        path.unlink()
    return batch


def _without_particulars(detail: str) -> str:
    detail = re.sub(r"(?s): rport has .*", "", detail)
    return re.sub(r"""\B'[^']*'\B|"[^"]*"|-?\d[\d.,e+-]*""", "_", detail)[:150]


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(SCRIPTS)))
@click.option("--total", default=1000, help="The COUNTs of all batches together.")
@click.option("--batch", "size", default=1000, help="The most that one batch's COUNT is.")
@click.option("--seed", default=1, help="The seed of each script's first batch.")
@click.option("--jobs", default=1, help="Batches to run at once.")
@click.option("--show", default=2, help="Examples to show of each kind of problem.")
def main(names: tuple[str, ...], total: int, size: int, seed: int, jobs: int, show: int) -> None:
    started = time.monotonic()
    chosen = names or tuple(SCRIPTS)
    share = -(-total // len(chosen))
    keep = Path(tempfile.mkdtemp(prefix="rport-fuzz-"))
    plan = [
        (name, seed + turn, min(size, share - done), keep)
        for turn, done in enumerate(range(0, share, size))
        for name in chosen
    ]
    whole = Batch()
    kinds: Counter[str] = Counter()
    with ProcessPoolExecutor(jobs) as pool:
        for batch in pool.map(run_batch, *zip(*plan, strict=True)):
            whole.verdicts += batch.verdicts
            whole.reasons += batch.reasons
            for kind, problem in batch.problems:
                kinds[kind] += 1
                if kinds[kind] <= show:
                    click.echo(problem)
    for title, counts in (("Departures from R", whole.reasons), ("Problems", kinds)):
        click.echo(f"\n{title}: {counts.total():,}")
        for kind, count in sorted(counts.items()):
            click.echo(f"{count:>8,}  {kind}")
    click.echo()
    overall: Counter[Verdict] = Counter()
    for function in sorted({function for function, _ in whole.verdicts}):
        own = +Counter({verdict: whole.verdicts[function, verdict] for verdict in Verdict})
        overall += own
        click.echo(f"{function:<16}{summary(own)}")
    click.echo(f"\n{summary(overall)} It took {time.monotonic() - started:.0f} s.")
    if not kinds:
        keep.rmdir()
    sys.exit(bool(kinds) or not overall)


if __name__ == "__main__":
    main()
