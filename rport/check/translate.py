"""A recorded call as a call of one of rport's listed functions, and as Python's text for it."""

import inspect
import keyword
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import rport
from rport._core.registry import RFunction, find_function
from rport._format.values import symbol
from rport.check.recording import Argument, RecordedCall
from rport.io.decode import UnsupportedError, decode
from rport.io.language import Call, Code, Symbol, parse
from rport.io.values import RValue

# Functions that a recording may pass as arguments: none draws a picture or writes a file.
PASSABLE = ("kmeans", "pam", "hcut")
_NA_ACTIONS = ("na.omit", "na.exclude", "na.fail")
_TABLE_OPTIONS = ("exclude", "useNA", "dnn", "deparse.level")
# Replaying writes no file, and shows no picture and no trace, whatever the recording says.
_WITHHELD = ("filename", "file", "silent", "ax", "rng", "trace_lev")


@dataclass
class PythonCall:
    function: Callable[..., Any]
    name: str
    args: list[Any] = field(default_factory=list)
    kwargs: dict[str, Any] = field(default_factory=dict)
    shown: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Arguments of a plot that have no counterpart, such as a grid object."""
    passed_on: list[str] = field(default_factory=list)
    """Keywords that the function takes only to hand them to another."""
    unevaluated: list[str] = field(default_factory=list)
    """Arguments that R stopped before reading, and whose values are therefore unknown."""

    @property
    def is_complete(self) -> bool:
        try:
            _signature(self.function).bind(*self.args, **self.kwargs)
        except TypeError:
            return False
        return True

    @property
    def text(self) -> str:
        return f"r.{self.name}({', '.join(self.shown)})"


def translate(call: RecordedCall, function: RFunction) -> PythonCall:
    """Raise `UnsupportedError` if rport has no such call."""
    python = PythonCall(getattr(rport, function.python_name), function.python_name)
    for at, argument in enumerate(call.arguments):
        if argument.value.kind == "other" and argument.value.data == ["unevaluated"]:
            python.unevaluated.append(name := _keyword(argument))
            text = _expression(argument.written) or _identifier(name or f"x{at + 1}")
            python.shown.append(f"{_identifier(name)}={text}" if name and at else text)
            continue
        try:
            _add(python, function, argument, at)
        except UnsupportedError as error:
            if not function.keeps or at == 0 or argument.value.kind == "function":
                raise UnsupportedError(
                    f"`{argument.name or argument.written}` is {error}"
                ) from None
            if argument.name != "ggtheme":  # Which changes none of the plot's numbers.
                python.left_out.append(argument.name)
    by_position = list(_signature(python.function).parameters)[: len(python.args)]
    if set(by_position) & set(_WITHHELD):
        raise UnsupportedError("too many arguments are given by position")
    if function.name == "pheatmap":
        python.kwargs["silent"] = True
    if function.name == "sample.int" and python.args and _is_below_one(python.args[0]):
        if python.args[0] < 0:
            raise UnsupportedError("`sample` has no counterpart of a negative `n`")
        python.args[0], python.shown[0] = np.empty(0, np.int64), "[]"  # sample(0) is 0 itself.
    if function.name == "table":
        _title_margins(python, call)
    return python


def _keyword(argument: Argument) -> str:
    return argument.name.rstrip(".").replace(".", "_")


def _is_below_one(n: Any) -> bool:
    return isinstance(n, (int, float)) and n < 1


def _add(python: PythonCall, function: RFunction, argument: Argument, at: int) -> None:
    parameters, takes_more = _parameters(python.function)
    name = _keyword(argument)
    if name in _WITHHELD:
        return
    value = _value(argument)
    text = _text(argument, value) or _identifier(argument.name or f"x{at + 1}")
    if not name or (at == 0 and function.name != "table" and name not in parameters[1:]):
        python.args.append(value)
        python.shown.append(text)
        return
    # R has matched a generic's first argument only: the others may be abbreviated.
    matches = [name] if name in parameters else [p for p in parameters if p.startswith(name)]
    if len(matches) == 1 and function.name != "table":
        (name,) = matches
    elif name not in parameters and not takes_more:
        raise UnsupportedError(f"an argument that rport's `{python.name}` does not have")
    elif name not in parameters:
        python.passed_on.append(name)
    python.kwargs[name] = value
    is_usable = name.isidentifier() and not keyword.iskeyword(name)
    python.shown.append(f"{name}={text}" if is_usable else f"**{{{name!r}: {text}}}")


_signature = cache(inspect.signature)


@cache
def _parameters(function: Callable[..., Any]) -> tuple[list[str], bool]:
    """The names that can be given, and whether any other name can too."""
    listed = _signature(function).parameters.values()
    names = [
        each.name for each in listed if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    ]
    takes_more = any(each.kind is each.VAR_KEYWORD for each in listed)
    return [name for name in names if name not in _WITHHELD], takes_more


def _value(argument: Argument) -> Any:
    value = argument.value
    if value.kind == "function":
        (name,) = value.data
        if name in PASSABLE:
            return getattr(rport, name)
        if name in _NA_ACTIONS:
            return name
        raise UnsupportedError("an R function, which cannot be replayed")
    try:
        return decode(value)
    except (ValueError, LookupError, AttributeError) as error:
        raise UnsupportedError(f"not a sound R object ({error})") from None


def _title_margins(python: PythonCall, call: RecordedCall) -> None:
    """R and rport both title a table's margins with the code of the call, which is not here."""
    vectors = [each for each in call.arguments if each.name not in _TABLE_OPTIONS]
    if "dnn" in python.kwargs or any(each.value.kind == "list" for each in vectors):
        return
    level = python.kwargs.get("deparse_level", 1)
    python.args = [_value(each) for each in vectors]
    python.kwargs = {
        k: x for k, x in python.kwargs.items() if k.replace("_", ".") in _TABLE_OPTIONS
    }

    def title(vector: Argument) -> str:
        is_shown = level == 2 or (level == 1 and _is_name(vector.written))
        return vector.name or (vector.written.strip("`") if is_shown else "")

    python.kwargs["dnn"] = list(map(title, vectors))


def _is_name(written: str) -> bool:
    return (bool(written) and symbol(written) == written) or bool(re.fullmatch("`[^`]+`", written))


# ---- The text ----


def _text(argument: Argument, value: Any) -> str:
    """A literal, or the script's own expression where Python has its like, or else nothing."""
    is_literal = value is None or isinstance(value, (bool, int, float, str))
    if is_literal and (not _is_name(argument.written) or argument.written in ("T", "F")):
        return _literal(value)
    if argument.value.kind == "function":
        return f"r.{argument.value.data[0]}" if callable(value) else repr(value)
    if text := _expression(argument.written):
        return text
    if len(argument.value) <= 8 and not argument.value.attributes and hasattr(value, "tolist"):
        return f"[{', '.join(map(_literal, value.tolist()))}]"
    return ""


def _literal(value: Any) -> str:
    if value is pd.NA or value != value:
        return "None"
    if isinstance(value, float):
        return f'float("{value}")' if abs(value) == float("inf") else repr(value).removesuffix(".0")
    return repr(value)


def _identifier(name: str) -> str:
    name = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in name)
    name = name if name.isidentifier() else f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) or name == "r" else name


@cache
def _expression(written: str) -> str | None:
    try:
        return _python(parse(written))
    except UnsupportedError:
        return None


def _python(code: Code) -> str:
    match code:
        case RValue():
            value = decode(code)
            return _literal(None if isinstance(value, pd.Series) else value)
        case Symbol("T" | "F" as name):
            return str(name == "T")
        case Symbol(name) if _is_name(name) and not name.startswith("..") and name != ".":
            return f"r.{name}" if name in PASSABLE else _identifier(name)
        case Call(Symbol("$"), [(_, owner), (_, Symbol(name))]):
            is_plain = _identifier(name) == name.replace(".", "_") == name
            return _python(owner) + (f".{name}" if is_plain else f"[{name!r}]")
        case Call(Symbol("^"), [(_, Symbol() as base), (_, RValue() as power)]):
            return f"{_python(base)}**{_python(power)}"
        case Call(Symbol(name) | Call(Symbol("::"), [_, (_, Symbol(name))]), arguments) if (
            find_function(name)
        ):
            parts = [
                (f"{_identifier(label.rstrip('.'))}=" if label else "") + _python(each)
                for label, each in sorted(arguments, key=lambda pair: bool(pair[0]))
            ]
            return f"r.{find_function(name).python_name}({', '.join(parts)})"
    raise UnsupportedError
