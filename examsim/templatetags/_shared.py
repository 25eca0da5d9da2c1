"""`{% shared scheme=scheme %}…{% endshared %}` draws a part once for each set of values.

The part sees those values and nothing else, so it cannot carry one person's page into another's.
"""

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token, token_kwargs

register = template.Library()

_MOST_DRAWINGS = 512


class Shared(template.Node):
    def __init__(self, nodelist: NodeList, values: dict[str, FilterExpression]) -> None:
        self.nodelist, self._values = nodelist, values
        self._drawn: dict[tuple[object, ...], str] = {}

    def render(self, context: template.Context) -> str:
        values = tuple(value.resolve(context) for value in self._values.values())
        if (drawn := self._drawn.get(values)) is None:
            drawn = self.nodelist.render(context.new(dict(zip(self._values, values, strict=True))))
            if len(self._drawn) < _MOST_DRAWINGS:
                self._drawn[values] = drawn
        return drawn


@register.tag
def shared(parser: Parser, token: Token) -> Shared:
    words = token.split_contents()[1:]
    values = token_kwargs(words, parser)
    if words:
        raise template.TemplateSyntaxError(f"shared takes name=value, not {words[0]}.")
    nodelist = parser.parse(("endshared",))
    parser.delete_first_token()
    return Shared(nodelist, values)
