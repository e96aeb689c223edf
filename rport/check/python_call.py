"""A recorded call as a call of one of rport's declared functions."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import rport
from rport._core.registry import RArgument, RFunction
from rport.check.callbacks import Callback
from rport.check.functions import find_function
from rport.check.python_text import (
    argument_text,
    call_line,
    gap,
    parameters_of,
)
from rport.check.recording import Argument, RecordedCall
from rport.io.decode import UnsupportedError, decode
from rport.io.values import NA_INTEGER, RValue

# Replaying writes no file, and shows no picture and no trace, whatever the recording says.
_WITHHELD = frozenset(("filename", "file", "silent", "ax", "rng", "trace_lev"))
# These change none of a plot's numbers.
_LOOKS_ONLY = ("ggtheme",)
_NA_ACTIONS = ("na.omit", "na.exclude", "na.fail")

signature_of = cache(inspect.signature)

Decoder = Callable[[RValue], Any]


@dataclass
class PythonCall:
    declared: RFunction
    args: list[Any] = field(default_factory=list)
    kwargs: dict[str, Any] = field(default_factory=dict)
    text: str = ""
    """The call as a line of Python."""
    left_out: list[str] = field(default_factory=list)
    """Arguments of a plot that have no counterpart, such as a grid object."""
    passed_on: list[str] = field(default_factory=list)
    """Keywords that the function takes only to hand them to another."""
    unevaluated: list[str] = field(default_factory=list)
    """Arguments that R stopped before reading, and whose values are therefore unknown."""

    @property
    def function(self) -> Callable[..., Any]:
        return getattr(rport, self.declared.python_name)

    @property
    def is_complete(self) -> bool:
        try:
            signature_of(self.declared.function).bind(*self.args, **self.kwargs)
        except TypeError:
            return False
        return True


def translate(call: RecordedCall, declared: RFunction, decode: Decoder = decode) -> PythonCall:
    """Raise `UnsupportedError` if rport has no such call. `decode` may be one with a cache."""
    python, parameters = PythonCall(declared), parameters_of(declared.function)
    given: list[RArgument] = []
    shown: list[tuple[str, str, RArgument | None]] = []
    for at, (argument, keyword) in enumerate(
        zip(call.arguments, _keywords(call, declared), strict=True)
    ):
        taken = None
        if argument.value.kind == "other" and argument.value.data == ["unevaluated"]:
            python.unevaluated.append(_python_name(argument))
        elif keyword == "file" and call.value is None and _names_a_file(argument):
            raise UnsupportedError("it prints to a file, and a replay writes none")
        elif keyword not in _WITHHELD and keyword not in declared.fixed:
            taken = _take(python, argument, keyword, decode, is_first=at == 0)
            given += [taken] if taken else []
        shown.append((keyword, argument_text(argument), taken))
    if declared.adapt:
        given = _adapted(declared.adapt, given)
        kept = {id(argument.value) for argument in given}
        names = [argument.name for argument in given]
        shown = [
            (
                _as_completed(keyword, names),
                gap(taken.code) if taken and id(taken.value) not in kept else text,
                taken,
            )
            for keyword, text, taken in shown
        ]
    python.args = [argument.value for argument in given if not argument.name]
    python.kwargs = {argument.name: argument.value for argument in given if argument.name}
    python.kwargs |= declared.fixed
    by_position = parameters.names[: len(python.args)]
    if declared.reads and python.args and isinstance(python.args[0], bytes):
        by_position = by_position[1:]  # The file's contents, which stand in for its path.
    if not _WITHHELD.isdisjoint(by_position):
        raise UnsupportedError("too many arguments are given by position")
    shown += [(name, repr(x), None) for name, x in declared.fixed.items() if isinstance(x, str)]
    python.text = call_line(declared, [(keyword, text) for keyword, text, _ in shown])
    return python


def _names_a_file(argument: Argument) -> bool:
    return any(argument.value.data) if argument.value.kind == "character" else False


def _as_completed(keyword: str, names: list[str]) -> str:
    """An abbreviation under the full name that `adapt` gave it."""
    if not keyword or keyword in names:
        return keyword
    return next((name for name in names if name.startswith(keyword)), keyword)


def _python_name(argument: Argument) -> str:
    return argument.name.rstrip(".").replace(".", "_")


def _keywords(call: RecordedCall, declared: RFunction) -> list[str]:
    """Each argument's keyword, or "" where it can be given by position."""
    parameters = parameters_of(declared.function)
    keywords = []
    for at, name in enumerate(map(_python_name, call.arguments)):
        is_first = name == declared.reads if declared.reads else parameters.is_first(name)
        keywords.append("" if at == 0 and is_first else parameters.full_name(name) or name)
    if not parameters.dots_first:
        # R deals unnamed arguments to the places that are left, as in aggregate(x, by = g, mean).
        unnamed = [at for at, keyword in enumerate(keywords) if not keyword]
        free = [name for name in parameters.names if name not in keywords]
        for at, name, by_position in zip(unnamed, free, parameters.names, strict=False):
            keywords[at] = "" if name == by_position else name
    return keywords


def _take(
    python: PythonCall, argument: Argument, keyword: str, decode: Decoder, *, is_first: bool
) -> RArgument | None:
    """The argument for rport, or None if a plot can be compared without it."""
    declared, parameters = python.declared, parameters_of(python.declared.function)
    if argument.value.kind == "function" and argument.value.data[0] in declared.by_name:
        return RArgument(keyword, argument.value.data[0], argument.written)
    try:
        value = _value(argument, decode, is_option=keyword in parameters.names)
        if keyword and keyword not in parameters.names:
            if not parameters.takes_more:
                raise UnsupportedError(
                    f"an argument that rport's `{declared.python_name}` does not have"
                )
            python.passed_on.append(keyword)
    except UnsupportedError as error:
        if not declared.keeps or is_first or argument.value.kind == "function":
            raise UnsupportedError(f"`{argument.name or argument.written}` is {error}") from None
        if keyword not in _LOOKS_ONLY:
            python.left_out.append(argument.name)
        return None
    return RArgument(keyword, value, argument.written)


def _adapted(
    adapt: Callable[[list[RArgument]], list[RArgument]], given: list[RArgument]
) -> list[RArgument]:
    try:
        return adapt(given)
    except NotImplementedError as error:
        raise UnsupportedError(str(error)) from None


def _value(argument: Argument, decode: Decoder, *, is_option: bool) -> Any:
    value = argument.value
    if value.kind == "function":
        (name,) = value.data
        if (function := find_function(name)) and function.passable:
            return getattr(rport, function.python_name)
        if name in _NA_ACTIONS:
            return name
        if "turns" in value.attributes:
            return Callback(argument.name, list(value.attributes["turns"].data))
        raise UnsupportedError("an R function, which cannot be replayed")
    if is_option and value.kind == "logical" and len(value) == 1 and value.data[0] == NA_INTEGER:
        return math.nan  # R's plain NA, as in `nstart = NA`, and not a vector that holds one.
    try:
        return decode(value)
    except (ValueError, LookupError, AttributeError) as error:
        raise UnsupportedError(f"not a sound R object ({error})") from None
