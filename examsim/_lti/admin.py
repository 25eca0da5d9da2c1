"""Registering an LMS, for administrators."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone

from examsim._lti import tickets
from examsim._lti.models import Platform
from examsim._lti.vocabulary import own_url
from examsim._outbound.addresses import is_protected
from questions.admin.base import SiteAdmin, badge, page, some_names

_ADDRESSES = {
    "Tool URL, or target link URI": "lti_launch",
    "Login URL": "lti_login",
    "Redirection URI": "lti_launch",
    "Public keyset URL": "lti_keys",
    "Content selection URL, for deep linking": "lti_pick",
}


@admin.register(Platform)
class PlatformAdmin(SiteAdmin):
    list_display = ("name", "issuer", "client_id", "classes", "state")
    search_fields = ("name", "issuer", "client_id")
    search_help_text = "Search names and issuers"
    actions = None
    fields = (
        *("name", ("issuer", "client_id"), "login_url", "token_url", "keys_url"),
        *(("deployments", "token_audience"), "is_active"),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Platform]:
        return Platform.objects.annotate(class_count=Count("courses")).order_by("name")

    def get_urls(self) -> list[URLPattern]:
        connect = self.admin_site.admin_view(self._connect)
        return [path("connect/", connect, name="lti_connect"), *super().get_urls()]

    def _connect(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        link = ""
        if request.method == "POST":
            secret = tickets.REGISTRATION.issue({}, now=timezone.now())
            link = own_url(request, "lti_register", secret)
        return page(
            request,
            "lti/platform/connect.html",
            "Connect an LMS",
            opts=self.opts,
            link=link,
            addresses={label: own_url(request, route) for label, route in _ADDRESSES.items()},
            is_protected=is_protected(own_url(request, "lti_launch")),
        )

    def save_model(self, request: HttpRequest, obj: Platform, form: Any, change: bool) -> None:
        if "keys_url" in form.changed_data:
            obj.keys, obj.keys_due_at, obj.keys_asked_at = [], None, None
        obj.save()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        warning = (
            "Its people’s way of signing in, for good. Their accounts, classes and grades stay. "
            "To pause it instead, turn off “Active”."
        )
        return [*some_names(list(objs)), warning], {}, set(), []

    @admin.display(ordering="class_count")
    def classes(self, platform: Any) -> int:
        return int(platform.class_count)

    @admin.display(ordering="is_active")
    def state(self, platform: Platform) -> str:
        return badge("Active", "good") if platform.is_active else badge("Off", "warn")
