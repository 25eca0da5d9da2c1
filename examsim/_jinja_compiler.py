"""How Jinja compiles and calls our macros: cheaply, and with no state that threads would share."""

from collections.abc import Callable
from typing import Any

import markupsafe
from jinja2 import nodes, runtime
from jinja2.compiler import CodeGenerator, Frame


def escape(value: Any) -> str:
    """For output, which is only joined, so what is safe need not be copied into a `Markup`."""
    if type(value) is int:
        return str(value)
    if type(value) is str and value.isalnum():
        return value
    return value.__html__() if hasattr(value, "__html__") else markupsafe.escape(value)


class Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.write("(")
        self.visit(node.node, frame)
        self.write(f").{node.attr}")

    def visit_ScopedEvalContextModifier(
        self, node: nodes.ScopedEvalContextModifier, frame: Frame
    ) -> None:
        """`{% autoescape %}`. Jinja's own also flips a switch that every thread's macros read."""
        outside = frame.eval_ctx.autoescape
        frame.eval_ctx.autoescape = node.options[0].value.as_const(frame.eval_ctx)
        self.blockvisit(node.body, frame)
        frame.eval_ctx.autoescape = outside


class Context(runtime.Context):
    def call(
        self, function: Callable[..., Any], /, *args: Any, _loop_vars: Any = None, **kwargs: Any
    ) -> Any:
        """Without finding out whether it wants the context, since none of our functions does."""
        return function(*args, **kwargs)
