"""Reading R's code from text: a recording's arguments, and calls that were stored as text."""

import json
import math
import re
from contextlib import suppress

from rport._core.language import (
    ELIDED,
    NAME_PATTERN,
    PREFIXES,
    SIGN,
    Call,
    Code,
    Constant,
    Symbol,
    precedence,
    text_constant,
)

_MAX_LENGTH = 2000
_MAX_DEPTH = 50
_END = ""
_BRACKETS = {"(": ")", "[": "]"}
_ARGUMENT_ENDS = (",", ")", "]")
_RIGHT_TO_LEFT = ("^", "<-")
_TOKEN = re.compile(
    rf"""\s*({NAME_PATTERN}|`[^`]+`|"(?:\\.|[^"\\])*"|'[^'\\]*'|[\d.]+(?:e[-+]?\d+)?L?"""
    r"|%[^%]*%|<-|[=!<>]=|\|\||&&|:::?|\S)"
)
_CONSTANTS = {"NULL": None, "TRUE": True, "FALSE": False, "NA": math.nan}


def parse(text: str) -> Code:
    """The code that `text` spells, or ``NAME(...)`` if it spells none."""
    try:
        return parse_whole(text)
    except ValueError:
        return Call(Symbol(text.partition("(")[0][:100] or "FUN"), [("", ELIDED)])


def parse_whole(text: str) -> Code:
    """The code that `text` spells. Raises a ValueError if it spells none."""
    if len(text) > _MAX_LENGTH:
        raise ValueError("the code is too long")
    parser = _Parser(text)
    code = parser.expression(0, 0)
    parser.expect(_END)
    return code


class _Parser:
    """Precedence climbing, for the part of R that calls of rport's functions use."""

    def __init__(self, text: str) -> None:
        self.tokens = _TOKEN.findall(text)
        self.at = 0

    def peek(self, ahead: int = 0) -> str:
        at = self.at + ahead
        return self.tokens[at] if at < len(self.tokens) else _END

    def take(self) -> str:
        token = self.peek()
        self.at += 1
        return token

    def expect(self, token: str) -> None:
        if self.take() != token:
            raise ValueError(f"{token!r} is missing")

    def expression(self, floor: int, depth: int) -> Code:
        """Read on for as long as the operators bind more tightly than `floor`."""
        if depth > _MAX_DEPTH:
            raise ValueError("the code is nested too deeply")
        code = self._operand(depth + 1)
        for _ in range(_MAX_DEPTH):
            token = self.peek()
            if token in _BRACKETS and floor < precedence("$"):
                code = self._applied(code, depth + 1)
            elif precedence(token) > floor:
                self.take()
                right_floor = precedence(token) - (token in _RIGHT_TO_LEFT)
                code = Call(
                    Symbol(token), [("", code), ("", self.expression(right_floor, depth + 1))]
                )
            else:
                return code
        raise ValueError("the code has too many operators in a row")

    def _operand(self, depth: int) -> Code:
        token = self.take()
        if token == "(":
            inside = self.expression(0, depth)
            self.expect(")")
            return Call(Symbol("("), [("", inside)])
        if token in PREFIXES:
            floor = precedence(SIGN if token in ("-", "+") else token)
            return Call(Symbol(token), [("", self.expression(floor, depth))])
        if token == "function":
            return self._function(depth)
        if token in _CONSTANTS:
            return Constant(_CONSTANTS[token], token)
        if re.fullmatch(f"{NAME_PATTERN}|`.+`", token):
            return Symbol(token.strip("`"))
        if len(token) > 1 and token[0] in "\"'":
            return text_constant(json.loads(token) if token[0] == '"' else token[1:-1])
        if token.endswith("L") and int(token[:-1]) < 2**31:
            return Constant(int(token[:-1]), token)
        return Constant(float(token), token)

    def _function(self, depth: int) -> Call:
        if self.peek() != "(":
            raise ValueError("a function has no parameters")
        parameters: list[tuple[str, Code]] = []
        for label, code in self._applied(Symbol("pairlist"), depth).arguments:
            if label:
                parameters.append((label, code))
            elif isinstance(code, Symbol):
                parameters.append((code.name, Symbol("")))
            else:
                raise ValueError("a parameter is not a name")
        listed = Call(Symbol("pairlist"), parameters)
        return Call(Symbol("function"), [("", listed), ("", self.expression(0, depth))])

    def _applied(self, code: Code, depth: int) -> Call:
        """`code` with the arguments or indices that follow it."""
        opening = self.take()
        brackets = 1
        if opening == "[" and self.peek() == "[":
            self.take()
            brackets = 2
        arguments: list[tuple[str, Code]] = []
        while arguments or self.peek() != ")":
            label = ""
            if self.peek(1) == "=":
                label = self.take().strip("`")
                self.take()
            is_empty = self.peek() in (",", "]")
            arguments.append((label, Symbol("") if is_empty else self._argument(depth)))
            if self.peek() != ",":
                break
            self.take()
        for _ in range(brackets):
            self.expect(_BRACKETS[opening])
        if opening == "(":
            return Call(code, arguments)
        return Call(Symbol("[" * brackets), [("", code), *arguments])

    def _argument(self, depth: int) -> Code:
        """An argument that is Python's alone, such as a slice, becomes a quoted name."""
        start = self.at
        with suppress(ValueError):
            code = self.expression(0, depth)
            if self.peek() in _ARGUMENT_ENDS:
                return code
        self.at = start
        open_brackets = 0
        while self.peek() != _END and (open_brackets or self.peek() not in _ARGUMENT_ENDS):
            token = self.take()
            open_brackets += (token in "([{") - (token in ")]}")
        if self.peek() in (_END, "]"):
            raise ValueError("an argument does not end")
        return Symbol("".join(self.tokens[start : self.at]))
