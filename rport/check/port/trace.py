"""The child process that runs a port, and notes its calls of rport and its variables."""

import ast
import hashlib
import inspect
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

import numpy as np

import rport
from rport._core.call import expression_at
from rport._core.registry import RFunction, declared_functions
from rport.base.random import RNG, is_seeded, resolve, set_seed
from rport.check.older import OlderR
from rport.check.port.lending import Lender
from rport.check.port.prints import catching_prints
from rport.check.port.run import Job, PortRun, Step, Stored, Unstored
from rport.check.port.source import names_in
from rport.check.port.values import as_r_value, bound_arguments, pieces
from rport.check.recording import Place
from rport.io.files import atomic_write
from rport.io.limits import MAX_BYTES, MAX_CALLS

PASSES_CALLS_ON = True
"""For `call_text`, which must read the port's code and not a watcher's."""


class Tracer:
    """Puts a watcher round each of rport's functions that R's recorder watches too."""

    def __init__(self, script: Path, keeps_values: bool) -> None:
        self.run = PortRun()
        self.lender = Lender()
        self._keeps_values = keeps_values
        self._script = str(script)
        self._folder = script.resolve().parent
        self._in_call = False
        self._seed: Step | None = None
        self._known: dict[bytes, Stored] = {}
        self._bytes = 0
        self._is_users = cache(self._is_in_folder)
        self._originals: dict[int, Callable[..., Any]] = {}

    @contextmanager
    def watching(self) -> Iterator[None]:
        """A name is watched when it is first used, so that a port imports only what it needs."""
        originals = {"__getattr__": rport.__getattr__}

        def watched(name: str) -> Any:
            function = vars(rport).get(name) or originals["__getattr__"](name)
            if watcher := self._watcher_for(function):
                originals[name] = self._originals[id(watcher)] = function
                vars(rport)[name] = watcher
            return vars(rport)[name]

        for name in vars(rport).keys() & dir(rport):
            watched(name)
        vars(rport)["__getattr__"] = watched
        try:
            yield
        finally:
            vars(rport).update(originals)

    def store(self, value: Any, declared: RFunction | None = None) -> Stored:
        """A snapshot, since the port may change the value later. Equal ones are held once."""
        if not self._keeps_values:
            return Unstored("not needed")
        converted = as_r_value(self._unwatched(value), declared)
        snapshot = pickle.dumps(converted)
        digest = hashlib.sha256(snapshot).digest()
        if digest not in self._known:
            if self._bytes + len(snapshot) > MAX_BYTES:
                return Unstored(f"past the limit of {MAX_BYTES >> 30} GiB of data")
            self._bytes += len(snapshot)
            self._known[digest] = pickle.loads(snapshot)
        return self._known[digest]

    def describe(self, error: BaseException) -> str:
        """The error, and the last line of the user's own code on the way to it."""
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if self._is_users(frame.filename)]
        where = f"{self._file(own[-1].filename) or self._script}:{own[-1].lineno}: " if own else ""
        return where + "".join(traceback.format_exception_only(error)).strip()

    def _unwatched(self, value: Any) -> Any:
        """`clusGap` and others know `kmeans` by its identity."""
        return self._originals.get(id(value), value)

    def _watcher_for(self, function: Any) -> Callable[..., Any] | None:
        if function is set_seed:
            return self._seed_watcher()
        entries = [x for x in declared_functions() if x.function is function and not x.prints]
        return self._watcher(entries[-1]) if entries else None

    def _seed_watcher(self) -> Callable[..., None]:
        @wraps(set_seed)
        def watcher(*args: Any, **kwargs: Any) -> None:
            if not self._in_call:
                self._seed = self.new_step(sys._getframe(1), set_seed)
            if bound_arguments(set_seed, args, kwargs).get("sample_kind") is not None:
                self.lender.takes_back_sampler()
            set_seed(*args, **kwargs)

        return watcher

    def _watcher(self, entry: RFunction) -> Callable[..., Any]:
        @wraps(entry.function)
        def watcher(*args: Any, **kwargs: Any) -> Any:
            args = tuple(map(self._unwatched, args))
            kwargs = {name: self._unwatched(value) for name, value in kwargs.items()}
            if self._in_call or len(self.run.steps) >= MAX_CALLS:
                return entry.function(*args, **kwargs)
            step = self.new_step(sys._getframe(1), entry.function)
            self._in_call = True
            try:
                self._note_arguments(step, entry, args, kwargs)
                value = entry.function(*args, **kwargs)
                step.value = self.store(value, entry)
                rng = kwargs.get("rng")
                has_drawn = _has_drawn(step, rng)
                step.is_unseeded = has_drawn and not is_seeded(resolve(rng))
                bearing = OlderR.bearing_on(entry, [type(value)], has_drawn and rng is None)
                self.run.borrowed |= self.lender.in_force & bearing
                return value
            except Exception as error:
                step.error = str(error)
                raise
            finally:
                self._in_call = False
                self.run.steps.append(step)

        return watcher

    def _note_arguments(
        self, step: Step, entry: RFunction, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> None:
        arguments = bound_arguments(entry.function, args, kwargs)
        step.arguments = {name: self.store(value) for name, value in arguments.items()}
        step.takes = {piece for value in step.arguments.values() for piece in pieces(value)}
        if entry.draws:
            own_stream = kwargs.get("rng") if isinstance(kwargs.get("rng"), RNG) else None
            step.before = resolve(own_stream).state
            step.seed = step if own_stream else self._seed

    def new_step(self, caller: FrameType, function: Callable[..., Any] = print) -> Step:
        """Under `DataFrame.apply` and the like, the user's code is further up than the caller."""
        frames = [frame for frame, _ in traceback.walk_stack(caller)]
        own = [frame for frame in frames if self._is_users(frame.f_code.co_filename)] or frames
        nearest = own[0]
        code = expression_at(nearest.f_code, nearest.f_lasti)
        place = Place(self._file(nearest.f_code.co_filename), nearest.f_lineno)
        text = ast.unparse(code) if code else f"{function.__name__}(...)"
        step = Step(function.__name__, place, own[-1].f_lineno, text)
        if isinstance(code, ast.Call) and self._keeps_values:
            keywords = {str(keyword.arg): keyword.value for keyword in code.keywords}
            written = bound_arguments(function, code.args, keywords)
            step.variables = {k: names_in(x) for k, x in written.items() if isinstance(x, ast.AST)}
        return step

    def _is_in_folder(self, filename: str) -> bool:
        """The script, and the modules beside it that are not installed packages."""
        if filename == self._script:
            return True
        path = Path(filename)
        is_installed = "site-packages" in path.parts or path.is_relative_to(rport.__path__[0])
        return path.is_relative_to(self._folder) and not is_installed

    def _file(self, filename: str) -> str:
        return "" if filename == self._script else Path(filename).name


def _has_drawn(step: Step, rng: RNG | None) -> bool:
    return step.before is not None and not np.array_equal(resolve(rng).state, step.before)


def traced(job: Job) -> PortRun:
    """Run a script in this process, as the module ``__main__``."""
    script = job.script.absolute()
    tracer = Tracer(script, keeps_values=not job.for_text)
    module = ModuleType("__main__")
    module.__file__ = str(script)
    outer, sys.modules["__main__"] = sys.modules["__main__"], module
    try:
        with tracer.watching(), ExitStack() as also:
            if job.for_text:
                job.older.apply()
                tracer.run.printed = also.enter_context(catching_prints(tracer.new_step))
            else:
                also.enter_context(tracer.lender.lending(job.older))
            exec(compile(script.read_bytes(), str(script), "exec"), vars(module))
    except SystemExit as ending:
        if ending.code not in (None, 0):
            tracer.run.failure = tracer.describe(ending)
    except Exception as error:
        traceback.print_exc()
        tracer.run.failure = tracer.describe(error)
    finally:
        sys.modules["__main__"] = outer
    for name, value in vars(module).items():
        if not (name.startswith("_") or inspect.ismodule(value) or inspect.isroutine(value)):
            tracer.run.variables[name] = tracer.store(value)
    return tracer.run


def main() -> None:
    """The arguments are the file that holds the `Job`, and the journal to write."""
    job, journal = pickle.loads(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2])
    sys.argv[:] = [str(job.script), *job.arguments]
    sys.path.insert(0, str(job.script.resolve().parent))
    process = os.getpid()
    run = traced(job)
    if os.getpid() == process:  # A child that the script forked ends here too.
        with atomic_write(journal) as file:
            pickle.dump(run, file)
