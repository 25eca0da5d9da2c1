from typing import Any

from django import template
from django.template import engines
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(name="jinja")
def macro(path: str, *args: Any, **kwargs: Any) -> SafeString:
    """`{% jinja "card.tools" card %}` calls `tools` in templates/jinja2/card.html."""
    return SafeString(_drawn(path, *args, **kwargs))


def _drawn(path: str, *args: Any, **kwargs: Any) -> str:
    file, _, name = path.partition(".")
    engine: Any = engines["jinja2"]
    drawn: str = getattr(engine.env.get_template(f"{file}.html").module, name)(*args, **kwargs)
    return drawn
