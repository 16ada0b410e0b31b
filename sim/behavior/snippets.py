"""Parses the code in braces. Python's parser gives the tree, and nothing is ever handed to Python to run."""

import ast
import warnings
from typing import Any

from .syntax import BehaviorError, Code, Where

LONGEST = 4000  # characters between two braces
DEEPEST = 40  # levels of nesting


class Snippet:
    """`opening` makes the code an expression that may span lines, "(", or the arguments of a call, "f("."""

    def __init__(self, code: Code, opening: str = "") -> None:
        if len(code.text) > LONGEST:
            raise BehaviorError(code.where, f"this code is over the limit of {LONGEST:,} characters: split it")
        self.code, self._skipped = code, bool(opening)
        self._text = f"{opening}\n{code.text}\n)" if opening else code.text
        self.tree: Any = self._parse("eval" if opening else "exec").body
        self._check_depth()

    def where(self, node: Any) -> Where:
        before = self._text.split("\n")[node.lineno - 1].encode()[: node.col_offset]  # Python counts bytes
        return self.code.at(node.lineno - 1 - self._skipped, len(before.decode()))

    def error(self, node: Any, cause: str) -> BehaviorError:
        return BehaviorError(self.where(node), cause)

    def text_of(self, node: ast.AST) -> str:
        return " ".join((ast.get_source_segment(self._text, node) or "").split())

    def _parse(self, mode: str) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self._text, mode=mode)
        except SyntaxError as mistake:
            lines, line = self.code.text.split("\n"), (mistake.lineno or 1) - 1 - self._skipped
            column = len(lines[-1]) if line >= len(lines) else max((mistake.offset or 1) - 1, 0) * (line >= 0)
            raise BehaviorError(self.code.at(line, column), mistake.msg) from None
        except (MemoryError, RecursionError, ValueError):
            raise BehaviorError(self.code.where, "this code cannot be read: simplify it") from None

    def _check_depth(self) -> None:
        level = self.tree if isinstance(self.tree, list) else [self.tree]
        for _ in range(DEEPEST):
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        if level:
            raise BehaviorError(self.code.where, f"this code is nested over {DEEPEST} deep: split it with variables")
