"""R's calls as text and back, for the `call` of a result in an RDS file. Nothing is evaluated."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from rport.io.limits import MAX_NESTING
from rport.io.values import NA_INTEGER, NULL, NUMERIC, RValue, integers, strings


@dataclass
class Symbol:
    name: str


@dataclass
class Call:
    head: "Code"
    arguments: "list[tuple[str, Code]]"


Code = Symbol | Call | RValue

# From the loosest to the tightest, as in R's ?Syntax.
_LEVELS = ("<-", "~", "| ||", "& &&", "!", "== != < > <= >=", "+ -", "* /", "%%", ":", "u", "^")
_POWER = {name: at for at, level in enumerate((*_LEVELS, "$ @ ::"), 1) for name in level.split()}
_UNSPACED = ("/", "^", ":", "$", "@", "::")
_LONGEST = 2000
_BRACKETS = {"(": ")", "[": "]"}
_NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.]*"
_TOKEN = re.compile(
    rf"""\s*({_NAME}|`[^`]+`|"(?:\\.|[^"\\])*"|'[^'\\]*'|[\d.]+(?:e[-+]?\d+)?L?"""
    r"|%[^%]*%|<-|[=!<>]=|\|\||&&|::|\S)"
)
_CONSTANTS = {
    "NULL": NULL,
    **{
        name: RValue("logical", np.array([value], np.int32))
        for name, value in (("TRUE", 1), ("FALSE", 0), ("NA", NA_INTEGER))
    },
}


def deparse(code: Code) -> str:
    """R's text for `code`. Data that ``do.call`` wrote into it is shown as ``...``."""
    if isinstance(code, Symbol):
        return code.name if not code.name or re.fullmatch(_NAME, code.name) else f"`{code.name}`"
    if isinstance(code, RValue):
        return _constant_text(code)
    name = code.head.name if isinstance(code.head, Symbol) else ""
    parts = [
        f"{deparse(Symbol(label))} = {deparse(each)}" if label else deparse(each)
        for label, each in code.arguments
    ]
    if _power(name) and len(parts) == 2:
        return (name if name in _UNSPACED else f" {name} ").join(parts)
    if name in ("-", "+", "!", "~") and len(parts) == 1:
        return name + parts[0]
    if name in ("[", "[[") and parts:
        return f"{parts[0]}{name}{', '.join(parts[1:])}{']' * len(name)}"
    head = "" if name == "(" else "FUN" if isinstance(code.head, RValue) else deparse(code.head)
    return f"{head}({', '.join(parts)})"


def parse(text: str) -> Code:
    """The call that `text` spells, or ``NAME(...)`` if it spells none."""
    tokens = _Tokens(text[:_LONGEST])
    try:
        code = tokens.expression(0, 0)
        tokens.expect("")
    except ValueError:
        return Call(Symbol(text.partition("(")[0][:100] or "FUN"), [("", Symbol("..."))])
    return code


def _power(name: str) -> int:
    return 0 if name == "u" else _POWER.get("%%" if name.startswith("%") else name, 0)


def _constant_text(value: RValue) -> str:
    if not value:
        return "NULL"
    if len(value) != 1 or value.attributes or value.kind not in (*NUMERIC, "character"):
        return "..."
    only = value.data[0] if value.kind == "character" else float(value.floats()[0])
    if only is None or only != only:
        return "NA"
    if value.kind == "character":
        return json.dumps(only, ensure_ascii=False)
    if value.kind == "double":
        from rport._format import format_numbers

        return format_numbers(value.data, 15)[0]
    return f"{only:.0f}L" if value.kind == "integer" else str(bool(only)).upper()


class _Tokens:
    """A parser by precedence climbing, for the part of R that calls of rport's functions use."""

    def __init__(self, text: str) -> None:
        self.left = ["", "", *reversed(_TOKEN.findall(text))]

    def expect(self, token: str) -> None:
        if self.left.pop() != token:
            raise ValueError

    def expression(self, floor: int, depth: int) -> Code:
        if depth > MAX_NESTING // 2:
            raise ValueError
        code = self._operand(depth + 1)
        for _ in range(MAX_NESTING // 2):
            token = self.left[-1]
            if token in _BRACKETS and floor < _POWER["$"]:
                code = self._applied(code, depth + 1)
            elif _power(token) > floor:
                self.left.pop()
                right = self.expression(_power(token) - (token in ("^", "<-")), depth + 1)
                code = Call(Symbol(token), [("", code), ("", right)])
            else:
                return code
        raise ValueError

    def _operand(self, depth: int) -> Code:
        token = self.left.pop()
        if token == "(":
            inside = self.expression(0, depth)
            self.expect(")")
            return Call(Symbol("("), [("", inside)])
        if token in ("-", "+", "!", "~"):
            floor = _POWER["u" if token in "+-" else token]
            return Call(Symbol(token), [("", self.expression(floor, depth))])
        if token in _CONSTANTS:
            return _CONSTANTS[token]
        if re.fullmatch(f"{_NAME}|`.+`", token):
            return Symbol(token.strip("`"))
        if len(token) > 1 and token[0] in "\"'":
            return strings([json.loads(token) if token[0] == '"' else token[1:-1]])
        if token.endswith("L") and int(token[:-1]) < 2**31:
            return integers([int(token[:-1])])
        return RValue("double", np.array([float(token)]))

    def _argument(self, depth: int) -> Code:
        """An argument that is Python's alone, such as a slice, becomes a quoted name."""
        start = self.left.copy()
        with suppress(ValueError):
            code = self.expression(0, depth)
            if self.left[-1] in (",", ")", "]"):
                return code
        self.left, text, open_brackets = start, "", 0
        while self.left[-1] and (open_brackets or self.left[-1] not in (",", ")", "]")):
            text += (token := self.left.pop())
            open_brackets += (token in "([{") - (token in ")]}")
        if not self.left[-1] or self.left[-1] == "]":
            raise ValueError
        return Symbol(text)

    def _applied(self, code: Code, depth: int) -> Call:
        opening = self.left.pop()
        doubled = opening == "[" == self.left[-1]
        if doubled:
            self.left.pop()
        arguments: list[tuple[str, Code]] = []
        while arguments or self.left[-1] != ")":
            label = ""
            if self.left[-1] and self.left[-2] == "=":
                label, _ = self.left.pop().strip("`"), self.left.pop()
            is_empty = self.left[-1] in (",", "]")
            arguments.append((label, Symbol("") if is_empty else self._argument(depth)))
            if self.left[-1] != ",":
                break
            self.left.pop()
        for _ in range(1 + doubled):
            self.expect(_BRACKETS[opening])
        if opening == "(":
            return Call(code, arguments)
        return Call(Symbol("[" * (1 + doubled)), [("", code), *arguments])
