"""A result's `call`: the user's call in R's notation, as text that keeps its structure."""

import ast
import linecache
import sys
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice
from types import CodeType
from typing import Any, Self

from rport._core.language import Call, Code, Constant, Symbol, Verbatim, deparse, text_constant
from rport._core.parsing import parse
from rport._core.pickling import PublicClass

_BYTES_PER_INSTRUCTION = 2


class RCall(str, metaclass=PublicClass):
    """R's code, such as a result's `call` or a formula. It is never run.

    R: ``hc$call``. rport: ``hc.call``.

    It is a `str`, and compares and prints as its text. `saveRDS` gives it to R as code.

    Attributes
    ----------
    function : str
        The text of what is called.
    arguments : list of (str, str)
        Each argument's name, or "" if it has none, and its text.

    Examples
    --------
    >>> import rport as r
    >>> call = r.RCall('hclust(d = dist(x), method = "average")')
    >>> call.function
    'hclust'
    >>> call.arguments
    [('d', 'dist(x)'), ('method', '"average"')]
    """

    stored: Any = None
    """The value that R wrote, if R did. It also holds what the text leaves out."""

    @classmethod
    def of(cls, code: Code) -> Self:
        call = cls(deparse(code))
        call.code = code
        return call

    @cached_property
    def code(self) -> Code:
        """The structure. Only a call that was given or pickled as text has to be parsed for it."""
        return parse(self)

    @property
    def function(self) -> str:
        return deparse(self.code.head if isinstance(self.code, Call) else self.code)

    @property
    def arguments(self) -> list[tuple[str, str]]:
        listed = self.code.arguments if isinstance(self.code, Call) else ()
        return [(name, deparse(code)) for name, code in listed]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self),), _as_plain(self.code)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.code = _from_plain(state)


def as_call(call: str) -> RCall:
    """A result's `call`, which is plain text if the user set it or rport 0.1.0 pickled it."""
    return call if isinstance(call, RCall) else RCall(call)


def call_text(
    function: str, parameters: tuple[str, ...], fallback: str, *, r_name: str | None = None
) -> RCall:
    """Return the call that the calling function was reached by, as R's ``match.call`` shows it.

    `function` is the Python name, and `r_name` what R shows in its place, such as a method's name.
    `parameters` are R's names, in order. Where the source cannot be read, or is not a plain call
    of `function`, the arguments are `fallback`.
    """
    frame = sys._getframe(1).f_back
    while frame and frame.f_globals.get("PASSES_CALLS_ON"):  # As `rport compare`'s watchers do.
        frame = frame.f_back
    found = frame and _written_call(frame.f_code, frame.f_lasti, function, parameters, r_name)
    return found or RCall(f"{r_name or function}({fallback})")


@lru_cache(maxsize=256)
def _written_call(
    code: CodeType, offset: int, function: str, parameters: tuple[str, ...], r_name: str | None
) -> RCall | None:
    call = expression_at(code, offset)
    if not isinstance(call, ast.Call) or _name(call.func) != function:
        return None
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        return None
    given = dict(zip(parameters, call.args, strict=False))
    for keyword in call.keywords:
        if keyword.arg is None:
            return None
        given[keyword.arg.replace("_", ".")] = keyword.value
    names = [name for name in parameters if name in given]
    names += [name for name in given if name not in parameters]
    arguments = [(name, _in_r(given[name])) for name in names]
    return RCall.of(Call(parse(r_name or function), arguments)) if arguments else None


def expression_at(code: CodeType, offset: int) -> ast.expr | None:
    """The source of the instruction at `offset`, if it can be read."""
    positions = islice(code.co_positions(), offset // _BYTES_PER_INSTRUCTION, None)
    first, last, start, stop = next(positions)
    lines = linecache.getlines(code.co_filename)
    if first is None or last is None or stop is None or last > len(lines):
        return None
    encoded = [line.encode() for line in lines[first - 1 : last]]  # Columns count bytes.
    encoded[-1] = encoded[-1][:stop]
    try:
        return ast.parse(b"(" + b"".join(encoded)[start:] + b")", mode="eval").body
    except (SyntaxError, ValueError):
        return None


def _name(node: ast.expr) -> str | None:
    return getattr(node, "attr", None) or getattr(node, "id", None)


def _in_r(node: ast.expr) -> Code:
    """Write literals, powers and calls of rport's functions as R does; leave the rest."""
    match node:
        case ast.Constant(None):
            return Constant(None, "NULL")
        case ast.Constant(bool(value)):
            return Constant(value, str(value).upper())
        case ast.Constant(str(value)):
            return text_constant(value)
        case ast.BinOp(ast.Name() | ast.Call() as base, ast.Pow(), ast.Constant() as power):
            return Call(Symbol("^"), [("", _in_r(base)), ("", _in_r(power))])
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("r" | "rport"), name)) if all(
            keyword.arg for keyword in node.keywords
        ):
            arguments = [("", _in_r(argument)) for argument in node.args]
            for keyword in node.keywords:
                arguments.append((str(keyword.arg).replace("_", "."), _in_r(keyword.value)))
            return Call(Symbol(name.replace("as_", "as.")), arguments)
    return Verbatim(ast.unparse(node))


def _as_plain(code: Code) -> tuple[Any, ...]:
    """Tagged tuples, so that a pickle names none of the inner classes."""
    match code:
        case Symbol(name):
            return "symbol", name
        case Constant(value, text):
            return "constant", value, text
        case Verbatim(text):
            return "verbatim", text
    return "call", _as_plain(code.head), [(name, _as_plain(x)) for name, x in code.arguments]


def _from_plain(plain: Sequence[Any]) -> Code:
    match plain:
        case "symbol", name:
            return Symbol(name)
        case "constant", value, text:
            return Constant(value, text)
        case "verbatim", text:
            return Verbatim(text)
    _, head, arguments = plain
    return Call(_from_plain(head), [(name, _from_plain(x)) for name, x in arguments])
