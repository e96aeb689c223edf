"""Reading a port's source: where its variables are assigned, and which statements use which."""

import ast
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Statement:
    """A statement outside functions. Of a loop or a condition, only the heading."""

    line: int
    text: str
    reads: frozenset[str]
    assigns: frozenset[str]


class Source:
    """A script that does not parse has no statements."""

    def __init__(self, script: Path) -> None:
        self.statements: list[Statement] = []
        self.loop_variables: set[str] = set()
        try:
            self._read(ast.parse(script.read_bytes()).body)
        except (SyntaxError, ValueError):
            return
        self._lines = [statement.line for statement in self.statements]

    def statement_at(self, line: int) -> Statement | None:
        at = bisect_right(self._lines, line) if self.statements else 0
        return self.statements[at - 1] if at else None

    def assignments(self, name: str, before: int | None = None) -> list[Statement]:
        """The statements that assign to `name` or to a part of it, above the line `before`."""
        found = [statement for statement in self.statements if name in statement.assigns]
        return [statement for statement in found if before is None or statement.line < before]

    def reached_from(self, line: int) -> set[int]:
        """The first lines of the statements that use, at any remove, what `line` assigns."""
        start = self.statement_at(line)
        if start is None:
            return set()
        names, lines = set(start.assigns), {start.line}
        for statement in self.statements:
            if statement.line > start.line and statement.reads & names:
                names |= statement.assigns
                lines.add(statement.line)
        return lines

    def _read(self, body: list[ast.stmt]) -> None:
        heading: list[ast.AST]
        blocks: list[list[ast.stmt]]
        for node in body:
            if isinstance(node, _SCOPES):
                heading, blocks, assigns = [node], [], {node.name}
            else:
                heading, blocks = _heading_and_blocks(node)
                assigns = {name for part in heading for name in _assigned(part)}
            if isinstance(node, ast.For):
                self.loop_variables |= _assigned(node.target)
            reads = {name for part in heading for name in names_in(part)}
            text = ast.unparse(node).partition("\n")[0]
            self.statements.append(
                Statement(node.lineno, text, frozenset(reads), frozenset(assigns))
            )
            for block in blocks:
                self._read(block)


def names_in(code: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}


def _heading_and_blocks(node: ast.stmt) -> tuple[list[ast.AST], list[list[ast.stmt]]]:
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    blocks = [getattr(node, "body", []), *(clause.body for clause in clauses)]
    blocks += [getattr(node, "orelse", []), getattr(node, "finalbody", [])]
    if not any(blocks):
        return [node], []
    parts = ast.iter_child_nodes(node)
    return [part for part in parts if isinstance(part, (ast.expr, ast.withitem))], blocks


def _assigned(code: ast.AST) -> set[str]:
    """A method called for its effect, as in ``wss.append(total)``, counts as assigning."""
    match code:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), method), keywords=keywords)):
            is_in_place = any(keyword.arg == "inplace" for keyword in keywords)
            return {owner} if is_in_place or method in ("append", "extend", "fit") else set()
        case (
            ast.Name(ctx=ast.Store())
            | ast.Attribute(ctx=ast.Store())
            | ast.Subscript(ctx=ast.Store())
        ):
            while isinstance(code, (ast.Attribute, ast.Subscript)):
                code = code.value
            return names_in(code)
    if isinstance(code, _COMPREHENSIONS):
        return set()
    return {name for part in ast.iter_child_nodes(code) for name in _assigned(part)}
