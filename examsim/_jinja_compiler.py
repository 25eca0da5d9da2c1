"""How Jinja compiles our macros: with few calls, and with no state that threads would share.

A review writes some 2,000 values through 250 macros, and Jinja's own code makes several Python
calls for each.
"""

from functools import lru_cache
from operator import call
from typing import Any

import markupsafe
from django.utils.safestring import SafeString
from jinja2 import nodes, runtime
from jinja2.compiler import CodeGenerator, Frame

# For the compiled templates, where `escape` and `Macro` take the place of Jinja's.
__all__ = ["SAFE_TYPES", "Macro", "call", "escape"]

SAFE_TYPES = frozenset({SafeString, markupsafe.Markup})
# Most of what a page writes, such as a domain's name, it writes again and again.
_escape_again = lru_cache(maxsize=4096)(markupsafe.escape)
_LONGEST_KEPT = 300


def escape(value: Any) -> str:
    if type(value) is int:
        return str(value)
    is_short = type(value) is str and len(value) <= _LONGEST_KEPT
    return _escape_again(value) if is_short else markupsafe.escape(value)


class Macro(runtime.Macro):
    def __call__(self, *args: Any, **kwargs: Any) -> str:
        takes_more = self.caller or self.catch_kwargs or self.catch_varargs
        if kwargs or takes_more or len(args) != len(self.arguments):
            return super().__call__(*args, **kwargs)
        return str.__new__(markupsafe.Markup, self._func(*args))


class Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import *")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.write("(")
        self.visit(node.node, frame)
        self.write(f").{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """Without finding out whether it wants the context, since none of our functions does."""
        self.write("call(")
        self.visit(node.node, frame)
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")

    def visit_Test(self, node: nodes.Test, frame: Frame) -> None:
        if node.name != "none":
            super().visit_Test(node, frame)
            return
        self.write("(")
        self.visit(node.node, frame)
        self.write(" is None)")

    def visit_ScopedEvalContextModifier(
        self, node: nodes.ScopedEvalContextModifier, frame: Frame
    ) -> None:
        """`{% autoescape %}`. Jinja's own also flips a switch that every thread's macros read."""
        outside = frame.eval_ctx.autoescape
        frame.eval_ctx.autoescape = node.options[0].value.as_const(frame.eval_ctx)
        self.blockvisit(node.body, frame)
        frame.eval_ctx.autoescape = outside

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        self.write("(value if type(value := ")

    def _output_child_post(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        convert = "escape" if frame.eval_ctx.autoescape else "str"
        self.write(f") in SAFE_TYPES else {convert}(value))")
