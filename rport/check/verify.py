"""Making one call in rport and in live R."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import rport
from rport._core.options import settings
from rport._core.registry import RFunction, r_functions
from rport.base.random import resolve
from rport.check.judge_call import judge
from rport.check.outcome import run
from rport.check.python_call import PythonCall
from rport.check.recording import Recording, read_recording
from rport.check.replay import OPTIONS
from rport.check.run_r import record
from rport.check.verdicts import Comparison, not_covered
from rport.io.embedded import require_rpy2
from rport.io.encode import encode
from rport.io.serialize import write_file
from rport.io.values import RValue, integers, named_list, strings

HOST = (sys.executable, "-P", str(Path(__file__).with_name("rpy2_host.py")))
"""The command that runs an R script through rpy2, in a process of its own."""


def verify(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Comparison:
    """Make one call in rport and in live R, from the same generator state, and compare them.

    R: ``kmeans(x, 3, nstart = 25)``. rport: ``r.verify(r.kmeans, x, 3, nstart=25)``.

    Values, print-outs, warnings, errors and the generator's state afterwards are compared, by the
    rules of ``rport check``. It needs R and rpy2.

    Parameters
    ----------
    function : callable
        One of rport's functions that ``rport check`` records.
    *args, **kwargs
        Its arguments. The only functions among them that R can call are rport's own clustering
        functions, such as ``r.kmeans``, ``r.pam`` and ``r.hcut``.

    Returns
    -------
    Comparison
        True if the two agree.

    Notes
    -----
    R runs in a child process, which takes a second or two to start. If it crashes, or does not
    have an argument (such as `data` of `hclust`), the verdict is "not covered". The generator is
    left as it was: the same call, made next, gives the result that was verified.

    Examples
    --------
    >>> import rport as r
    >>> x = r.scale(r.datasets.load("USArrests"))
    >>> r.verify(r.kmeans, x, 3, nstart=25)  # doctest: +SKIP
    identical
    """
    listed = _listed(function)
    require_rpy2()
    for name in listed.own:
        if kwargs.get(name) is not None:
            return not_covered(f"R's `{listed.name}` has no `{name}`: verify the call without it")
    stream = resolve(kwargs.get("rng"))
    before = stream.state
    python = PythonCall(listed, list(args), kwargs)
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
    known = r_functions().values()
    matches = [declared for declared in known if function is getattr(rport, declared.python_name)]
    if matches:  # Of R's names for one function, the one that is spelled as ours.
        return max(matches, key=lambda declared: declared.name == declared.python_name)
    raise TypeError(
        f"`function` must be one of rport's that gives a value in R, such as r.kmeans, not "
        f"{getattr(function, '__name__', function)!r}"
    )


def _call_in_r(listed: RFunction, python: PythonCall, state: Any, *, accepted: bool) -> Recording:
    given = [("", x) for x in python.args]
    given += [pair for pair in python.kwargs.items() if pair[0] not in ("rng", "ax", "filename")]
    values = [_argument(x, is_formula=accepted and listed.formula) for _, x in given]
    packages = {_listed(x).package for _, x in given if callable(x)}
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
        passable = {known.function: known for known in r_functions().values() if known.passable}
        if x in passable:
            return RValue("function", [passable[x].name])
        choices = " or ".join(f"r.{declared.python_name}" for declared in passable.values())
        raise TypeError(f"R cannot call a Python function: pass {choices}")
    # R evaluates a formula, so it gets only one that rport has read as plain column names.
    if is_formula and isinstance(x, str) and x.lstrip().startswith("~"):
        return RValue("formula", [x])
    return encode(x)


def _rscript() -> str | None:
    """The Rscript of the R that rpy2 uses."""
    from rpy2.situation import get_r_home

    home = get_r_home()
    return str(Path(home, "bin", "Rscript")) if home else None
