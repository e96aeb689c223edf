"""The text of the user's call, in R's notation, for the ``Call:`` lines of print-outs."""

import ast
import json
import linecache
import sys
from functools import lru_cache
from itertools import islice
from types import CodeType


def call_text(function: str, parameters: tuple[str, ...], fallback: str) -> str:
    """Return the call that the calling function was reached by, as R's ``match.call`` shows it.

    `parameters` are R's names, in order. Where the source cannot be read, or is not a plain
    call of `function`, the result is ``function(fallback)``.
    """
    frame = sys._getframe(1).f_back
    found = frame and _arguments(frame.f_code, frame.f_lasti, function, parameters)
    return f"{function}({found or fallback})"


@lru_cache(maxsize=256)
def _arguments(code: CodeType, at: int, function: str, parameters: tuple[str, ...]) -> str | None:
    first, last, start, stop = next(islice(code.co_positions(), at // 2, None))
    lines = linecache.getlines(code.co_filename)
    if first is None or last is None or stop is None or last > len(lines):
        return None
    encoded = [line.encode() for line in lines[first - 1 : last]]  # Columns count bytes.
    encoded[-1] = encoded[-1][:stop]
    try:
        call = ast.parse(b"(" + b"".join(encoded)[start:] + b")", mode="eval").body
    except (SyntaxError, ValueError):
        return None
    if not isinstance(call, ast.Call) or _name(call.func) != function:
        return None
    if any(isinstance(each, ast.Starred) for each in call.args):
        return None
    given = dict(zip(parameters, call.args, strict=False))
    for keyword in call.keywords:
        if keyword.arg is None:
            return None
        given[keyword.arg.replace("_", ".")] = keyword.value
    names = [name for name in parameters if name in given]
    names += [name for name in given if name not in parameters]
    return ", ".join(f"{name} = {_in_r(given[name])}" for name in names)


def _name(node: ast.expr) -> str | None:
    return getattr(node, "attr", None) or getattr(node, "id", None)


def _in_r(node: ast.expr) -> str:
    """Write literals, powers and calls of rport's functions as R does; leave the rest."""
    match node:
        case ast.Constant(None):
            return "NULL"
        case ast.Constant(bool(value)):
            return str(value).upper()
        case ast.Constant(str(value)):
            return json.dumps(value, ensure_ascii=False)
        case ast.BinOp(ast.Name() | ast.Call() as base, ast.Pow(), ast.Constant() as power):
            return f"{_in_r(base)}^{_in_r(power)}"
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("r" | "rport"), name)) if all(
            keyword.arg for keyword in node.keywords
        ):
            arguments = [_in_r(each) for each in node.args]
            arguments += [
                f"{str(each.arg).replace('_', '.')} = {_in_r(each.value)}" for each in node.keywords
            ]
            return f"{name.replace('as_', 'as.')}({', '.join(arguments)})"
    return ast.unparse(node)
