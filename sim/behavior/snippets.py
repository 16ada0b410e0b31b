"""Parses the code in braces. Python's parser gives the tree, and nothing is ever handed to Python to run."""

import ast
import re
import warnings
from typing import Any, TypeAlias

from .syntax import BehaviorError, Code, Where

LONGEST = 4000  # characters between two braces
DEEPEST = 40  # levels of nesting
_UNTRUE = re.compile(r" on line \d+| \(detected at line \d+\)| or ':='")  # of Python's messages, here

Placed: TypeAlias = ast.expr | ast.stmt | ast.keyword  # the nodes that have a line and a column


class Snippet:
    """`opening` makes the code an expression that may span lines, "(", or the arguments of a call, "f("."""

    def __init__(self, code: Code, opening: str = "") -> None:
        if len(code.text) > LONGEST:
            raise BehaviorError(code.where, f"this code is over the limit of {LONGEST:,} characters: split it")
        self.code, self._skipped = code, bool(opening)
        self._text = f"{opening}\n{code.text}\n)" if opening else code.text
        self.tree: Any = self._parse("eval" if opening else "exec").body
        self.depth, self._lines = self._measure_depth(), self._text.encode().split(b"\n")  # Python counts bytes

    def where(self, node: Placed) -> Where:
        before = self._lines[node.lineno - 1][: node.col_offset]
        return self.code.at(node.lineno - 1 - self._skipped, len(before.decode()))

    def error(self, node: Placed, cause: str) -> BehaviorError:
        return BehaviorError(self.where(node), cause)

    def text_of(self, node: ast.expr) -> str:
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        return " ".join(b" ".join(lines)[node.col_offset :].decode().split())

    def _parse(self, mode: str) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self._text, mode=mode)
        except SyntaxError as mistake:
            lines, line = self.code.text.split("\n"), (mistake.lineno or 1) - 1 - self._skipped
            column = len(lines[-1]) if line >= len(lines) else max((mistake.offset or 1) - 1, 0) * (line >= 0)
            raise BehaviorError(self.code.at(line, column), _UNTRUE.sub("", mistake.msg)) from None
        except (MemoryError, RecursionError, ValueError):
            raise BehaviorError(self.code.where, "this code cannot be read: simplify it") from None

    def _measure_depth(self) -> int:
        level = self.tree if isinstance(self.tree, list) else [self.tree]
        for depth in range(DEEPEST + 1):
            if not level:
                return depth
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        raise BehaviorError(self.code.where, f"this code is nested over {DEEPEST} deep: split it with variables")
