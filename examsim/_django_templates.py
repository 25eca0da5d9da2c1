"""Django's templates, which let go of what a page was drawn from as soon as it is drawn.

A context and its layers refer to each other. So a review's 2,000 objects would wait for the garbage
collector, which then stops some later request for as long as a whole review takes.
"""

from typing import Any

from django.http import HttpRequest
from django.template.backends import django
from django.template.context import make_context
from django.utils.safestring import SafeString


class Template(django.Template):
    def render(self, context: Any = None, request: HttpRequest | None = None) -> SafeString:
        layers = make_context(context, request)
        drawn: SafeString = self.template.render(layers)
        layers.dicts.clear()
        return drawn


class Templates(django.DjangoTemplates):
    def get_template(self, template_name: str) -> Template:
        found: Any = super().get_template(template_name)
        return Template(found.template, self)
