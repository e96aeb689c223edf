"""Looking for each result that a port prints on a page."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rport.check.port.run import Printed
from rport.check.published.agreement import agree, paired, shared_digits, verdict_on
from rport.check.published.layout import Block, Page, paragraphs_of
from rport.check.published.reading import Line, Value, lines_of
from rport.check.verdicts import Verdict

# A match counts by itself if a page of random digits would hold it once in a thousand times.
_SPARE_DIGITS = 3


@dataclass
class Finding:
    """One printed result, and the block of the page that is most like it."""

    printed: Printed
    verdict: Verdict = Verdict.DIFFERENT
    block: Block | None = None
    pairs: Sequence[tuple[Value, Value]] = ()
    """The port's values beside the block's."""
    is_short: bool = False
    """Too short to count by itself."""

    @property
    def is_reproduced(self) -> bool:
        return self.verdict is Verdict.PRINTED


class Search:
    """Looks on one page. Runs of a port under other settings print mostly the same texts."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._known: dict[str, list[Finding]] = {}

    def find_all(self, printed: Sequence[Printed]) -> list[Finding]:
        """A finding for each print-out that holds values."""
        return _chosen(self._page, list(filter(None, map(self._candidates, printed))))

    def _candidates(self, printed: Printed) -> list[Finding]:
        if printed.text not in self._known:
            lines = lines_of(printed.text)
            found = _candidates(self._page, printed, lines) if paragraphs_of(lines) else []
            self._known[printed.text] = found
        return [replace(finding, printed=printed) for finding in self._known[printed.text]]


def _chosen(page: Page, candidates: list[list[Finding]]) -> list[Finding]:
    """The best of each print-out's candidates."""
    needed = math.log10(max(len(page.values), 1)) + _SPARE_DIGITS
    findings, position = [], 0
    for found in candidates:
        for finding in found:
            finding.is_short = finding.verdict.agrees and _evidence(finding) < needed
        # Of two equal blocks, the port most likely means the next one.
        best = min(found, key=lambda x: (x.is_short, x.verdict.rank, _start(x) < position))
        if best.block and best.verdict.agrees and not best.is_short:
            position = best.block.stop
        findings.append(best)
    is_placed = [finding.verdict.agrees and not finding.is_short for finding in findings]
    for number, found in enumerate(candidates):
        if not is_placed[number] and any(finding.is_short for finding in found):
            findings[number] = _by_neighbours(number, found, findings, is_placed, len(page.lines))
            is_placed[number] = findings[number].verdict.agrees
    return findings


def _candidates(page: Page, printed: Printed, lines: list[Line]) -> list[Finding]:
    """All blocks that agree in some way, after the nearest one that does not."""
    result = paragraphs_of(lines)
    nearest, nearest_score = Finding(printed), (0, -math.inf)
    agreeing = []
    for block in _blocks(page, lines):
        verdict, pairs = (
            verdict_on(result, block.paragraphs),
            list(paired(result, block.paragraphs)),
        )
        if verdict is Verdict.PRINTED and _has_other_row_order(lines, page, block):
            verdict = Verdict.DIFFERENT
        if verdict.agrees:
            agreeing.append(Finding(printed, verdict, block, pairs))
        elif (score := (shared_digits(pairs), -_distance(pairs))) > nearest_score:
            nearest, nearest_score = Finding(printed, verdict, block, pairs), score
    return [nearest, *agreeing]


def _blocks(page: Page, lines: list[Line]) -> Iterator[Block]:
    result = paragraphs_of(lines)
    yield from page.blocks_like(result)
    values = [value for line in lines for value in line.values]
    for start in range(len(page.values) - len(values) + 1):
        on_page = (page.values[start + offset] for offset in range(len(values)))
        is_there = all(agree(*pair, any_sign=True) for pair in zip(values, on_page, strict=True))
        if is_there and (block := page.run_like(result, start)):
            yield block


def _has_other_row_order(lines: list[Line], page: Page, block: Block) -> bool:
    """Labels may be others than the page's, but the page's own must be on the same rows."""
    ours = [line.label for line in lines if line.values]
    theirs = [line.label for line in page.lines[block.start : block.stop]][: len(ours)]
    return ours != theirs and sorted(ours) == sorted(theirs)


def _distance(pairs: Sequence[tuple[Value, Value]]) -> float:
    """The sum of the relative differences."""
    total = 0.0
    for ours, theirs in pairs:
        if ours.number and theirs.number:
            total += float(
                abs(ours.number - theirs.number) / (abs(ours.number) + abs(theirs.number))
            )
        else:
            total += ours.text != theirs.text
    return total


def _evidence(finding: Finding) -> int:
    if finding.verdict is Verdict.NUMBERING:  # Its values do not stand beside their equals.
        return shared_digits((ours, ours) for ours, _ in finding.pairs)
    return shared_digits(finding.pairs)


def _start(finding: Finding) -> int:
    return finding.block.start if finding.block else 0


def _by_neighbours(
    number: int, found: list[Finding], findings: list[Finding], is_placed: list[bool], end: int
) -> Finding:
    """A short result counts if it has lines to itself, where the results around it place it."""
    blocks = [x.block if placed else None for x, placed in zip(findings, is_placed, strict=True)]
    before = next(filter(None, reversed(blocks[:number])), None)
    after = next(filter(None, blocks[number + 1 :]), None)
    first, last = before.stop if before else 0, after.start if after else end
    exact = [finding for finding in found if finding.is_reproduced]
    for finding in exact if before or after else ():
        block = finding.block
        if block and block.is_whole and first <= block.start and block.stop <= last:
            return finding
    if not exact:
        return found[0]
    exact[0].verdict = Verdict.NOT_COVERED
    return exact[0]
