"""Making one call in rport and in live R."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import rport
from rport._core.options import settings
from rport._core.registry import RFunction, find_function, r_functions
from rport.base.random import resolve
from rport.check.judge import judge, run
from rport.check.recording import Recording, read_recording
from rport.check.replay import OPTIONS
from rport.check.run_r import record
from rport.check.translate import PASSABLE, PythonCall
from rport.check.verdicts import Comparison, not_covered
from rport.io.embedded import require_rpy2
from rport.io.encode import encode
from rport.io.serialize import write_file
from rport.io.values import RValue, integers, named_list, strings

HOST = (sys.executable, "-P", str(Path(__file__).with_name("rpy2_host.py")))
"""The command that runs an R script through rpy2, in a process of its own."""


def verify(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Comparison:
    """Make one call in rport and in live R, from the same generator state, and compare them.

    ``r.verify(r.kmeans, x, 3, nstart=25)``

    R runs in a child process, so a crash there gives the verdict "not covered". The generator is
    left as it was: the same call, made next, gives the result that was verified.
    """
    listed = _listed(function)
    require_rpy2()
    if listed.name in ("hclust", "silhouette") and kwargs.get("data") is not None:
        return not_covered(f"R's `{listed.name}` has no `data`: verify it on `dist(data)`")
    stream = resolve(kwargs.get("rng"))
    before = stream.state
    python = PythonCall(function, listed.python_name, list(args), kwargs)
    try:
        outcome = run(python)
        outcome.state = stream.state
    finally:
        stream.state = before
    recording = _call_in_r(listed, python, before, accepted=outcome.error is None)
    calls = [call for call in recording.calls if call.function == listed.name]
    if not calls or calls[-1].skipped:
        reason = calls[-1].skipped if calls else recording.failure
        return not_covered(reason or "R's call is not one that is recorded")
    return judge(calls[-1], python, outcome, recording.about)


def _listed(function: Any) -> RFunction:
    for each in r_functions().values():
        name = each.python_name
        if getattr(function, "__name__", None) == name and function is getattr(rport, name):
            return each
    raise TypeError(
        f"`function` must be one of rport's that gives a value in R, such as r.kmeans, not "
        f"{getattr(function, '__name__', function)!r}"
    )


def _call_in_r(listed: RFunction, python: PythonCall, state: Any, *, accepted: bool) -> Recording:
    given = [("", each) for each in python.args]
    given += [pair for pair in python.kwargs.items() if pair[0] not in ("rng", "ax", "filename")]
    values = [_argument(each, is_formula=accepted and listed.name == "prcomp") for _, each in given]
    packages = {find_function(each.data[0]).package for each in values if each.kind == "function"}
    options = {name: getattr(settings, name.replace(".", "_")) for name in OPTIONS}
    job = {
        "fun": strings([listed.name]),
        "packages": strings(sorted(packages | {listed.package})),
        "arguments": RValue("list", values, {"names": strings(name for name, _ in given)}),
        "options": encode(options),
        "state": integers(state),
    }
    with tempfile.TemporaryDirectory(prefix="rport-") as folder:
        question, answer = Path(folder, "call.rds"), Path(folder, "recording.rds")
        write_file(named_list(job), question, "none")
        script = Path(__file__).with_name("r") / "verify.R"
        record(script, answer, [str(question)], rscript=_rscript(), host=HOST)
        return read_recording(answer)


def _argument(x: Any, *, is_formula: bool) -> RValue:
    if callable(x):
        if (name := getattr(x, "__name__", "")) in PASSABLE and x is getattr(rport, name):
            return RValue("function", [name])
        raise TypeError(f"R cannot call a Python function: pass r.{' or r.'.join(PASSABLE)}")
    # R evaluates a formula, so it gets only one that rport has read as plain column names.
    if is_formula and isinstance(x, str) and x.lstrip().startswith("~"):
        return RValue("formula", [x])
    return encode(x)


def _rscript() -> str | None:
    """The Rscript of the R that rpy2 uses."""
    from rpy2.situation import get_r_home

    home = get_r_home()
    return str(Path(home, "bin", "Rscript")) if home else None
