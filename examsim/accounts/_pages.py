"""Every form says whose page it is on, and which drawing of that page.

As a template builtin this extends `{% csrf_token %}`, so that no form can be without them.
"""

import re
import secrets
from typing import Any

from django import template
from django.http import HttpRequest
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html
from django.utils.safestring import SafeString

from questions._forms.posted import PAGE_ID, PAGE_USER

register = template.Library()

_HIDDEN = '<input type="hidden" name="{}" value="{}">'


def new_page_id() -> str:
    return secrets.token_hex(16)


def posted_page_id(request: HttpRequest) -> str:
    posted = request.POST.get(PAGE_ID, "")
    return posted if re.fullmatch("[0-9a-f]{32}", posted) else ""


def is_from_anothers_page(request: HttpRequest) -> bool:
    """A visitor's page, or a program, names nobody. The room's beacon cannot set a header."""
    if not request.user.is_authenticated:
        return False
    named = request.META.get("HTTP_X_PAGE_USER") or request.POST.get(PAGE_USER)
    return bool(named) and named != str(request.user.pk)


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    token = SafeString(CsrfTokenNode().render(context))
    request: Any = context.get("request")
    if not (request and request.user.is_authenticated):
        return token
    if not hasattr(request, "page_id"):
        # A form that comes back with errors is still the same form. A student's page is named by
        # drafts.js, so that two drawings of an exam can be shown to differ in nothing.
        fresh = new_page_id() if request.user.is_staff or request.user.teaches_from_lms else ""
        request.page_id = posted_page_id(request) or fresh
    return token + format_html(_HIDDEN * 2, PAGE_USER, request.user.pk, PAGE_ID, request.page_id)
