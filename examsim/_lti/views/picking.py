"""An instructor chooses a link's assignment: inside the LMS's frame, or on first opening a link."""

import secrets
from datetime import datetime
from typing import Any
from urllib.parse import quote

from csp.decorators import csp_update
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from examsim._lti import arriving, forms, keys, people, tickets, vocabulary
from examsim._lti.models import Enrolment, Platform, Role, Ticket
from examsim._lti.views.framing import for_platforms
from examsim._lti.vocabulary import CLAIM, DEEP_LINKING, Refusal, number, origin, own_url
from examsim.accounts.middleware import SignedInRequest, time_zones
from examsim.classes import _warnings, access, assigning
from examsim.classes._housekeeping import copying
from examsim.classes.forms import AssignmentForm
from examsim.classes.models import Assignment
from questions._bank.revisions import digest_of
from questions._forms.guards import atomic_post

_SHOWN_FIRST = ("exam", "title", "opens_at", "closes_at")


@for_platforms("No assignment can be chosen")
@atomic_post
def picker(request: HttpRequest, secret: str) -> HttpResponse:
    now = timezone.now()
    found = tickets.PICKER.matching(secret, now=now)
    ticket = (found.select_for_update() if request.method == "POST" else found).first()
    instructors = Enrolment.objects.filter(role=Role.INSTRUCTOR, course__platform__is_active=True)
    if not (ticket and (enrolment := instructors.filter(pk=ticket.details["enrolment"]).first())):
        raise Refusal("This page is too old. Close it, and begin again from your course.")
    user, classroom = enrolment.identity.user, enrolment.course.classroom
    if not (user.is_active and access._teaches(user, classroom)):
        raise Refusal("You no longer teach this class.")
    if "clicked" in ticket.details and request.user != user:
        raise Refusal("You have been signed out. Open the link in your course again.")
    if classroom.archived_at:
        raise Refusal(f"“{classroom}” has been archived. Restore it in examsim first.")
    zone = user.time_zone if user.time_zone in time_zones() else timezone.get_current_timezone()
    with timezone.override(zone):
        return Picker(request, ticket, enrolment, now).respond()


class Picker:
    def __init__(
        self, request: HttpRequest, ticket: Ticket, enrolment: Enrolment, now: datetime
    ) -> None:
        self.request, self.ticket, self.enrolment, self.now = request, ticket, enrolment, now
        self.user, self.course = enrolment.identity.user, enrolment.course
        self.classroom = self.course.classroom
        clicked = ticket.details.get("clicked")
        self.clicked = arriving.Clicked(**clicked) if clicked else None
        self.own = copying.originals(self.classroom)
        self.sources = forms.copyable_into(self.classroom, self.user)
        self.named = self.clicked.names if self.clicked else None
        self.copy = forms.CopyForm(self._posted("copy"), self.sources, self.named)
        self.new = AssignmentForm(
            self._posted("new"),
            instance=Assignment(classroom=self.classroom),
            user=self.user,
            now=now,
        )
        self.account = forms.OwnAccountForm(self._posted("account"))

    def _posted(self, button: str) -> Any:
        return self.request.POST if button in self.request.POST else None

    def respond(self) -> HttpResponse:
        if self.account.is_valid():
            people.move_to_account(
                self.enrolment.identity, self.account.cleaned_data["code"], now=self.now
            )
            return redirect(self.request.path)
        chosen = self.own.filter(pk=number(self.request.POST.get("chosen")) or 0).first()
        if not (assignment := chosen or self._make_once()):
            return self._page()
        if not self.clicked:
            return self._reply(assignment)
        arriving.attach(self.course, self.clicked, assignment)
        messages.success(self.request, f"That link in {self.course.platform} now leads here.")
        return redirect("paper" if assignment.is_draft else "live", assignment.pk)

    def _make_once(self) -> Assignment | None:
        """The same form again, as after a double click, gives the same assignment."""
        typed = [field.data for field in (*self.copy, *self.new)]
        made, form = self.ticket.details.setdefault("made", {}), digest_of(typed)
        if earlier := self.own.filter(pk=made.get(form, 0)).first():
            return earlier
        if self.copy.is_valid():
            assignment, notes = self.copy.copy(self.classroom, by=self.user, now=self.now)
            for note in notes if self.clicked else ():
                messages.warning(self.request, note)
        elif self.new.is_valid() and (not self._warnings() or "confirmed" in self.request.POST):
            assignment = self.new.instance
            assigning.save_assignment(assignment, now=self.now, windows=self.new.sections.cleaned())
        else:
            return None
        made[form] = assignment.pk
        self.ticket.save(update_fields=["details"])
        return assignment

    def _warnings(self) -> list[str]:
        if not self.new.is_valid():
            return []
        windows = self.new.sections.cleaned()
        return _warnings.about_saving(self.new.instance, windows, [], now=self.now)

    def _page(self) -> HttpResponse:
        context = {
            "course": self.course,
            "teacher": self.user,
            "clicked": self.clicked,
            "is_gone": "chosen" in self.request.POST,
            "assignments": self.own,
            "source": self.sources.filter(pk=self.named or 0).first(),
            "copy": self.copy if self.sources.exists() else None,
            "new": self.new,
            "shown_first": _SHOWN_FIRST,
            "warnings": self._warnings(),
            "account": self.account,
            "now": self.now,
            "zone": timezone.get_current_timezone_name(),
        }
        return render(self.request, "lti/picker.html", context)

    def _reply(self, assignment: Assignment) -> HttpResponse:
        platform, asked = self.course.platform, self.ticket.details["reply"]
        link = {
            "type": "ltiResourceLink",
            "title": assignment.title,
            "url": own_url(self.request, "lti_launch"),
            "custom": {vocabulary.ASSIGNMENT: str(assignment.pk)},
            "lineItem": {"scoreMaximum": 100, "resourceId": vocabulary.resource_of(assignment.pk)},
            "window": {"targetName": "_blank"},
        }
        claims = {
            "iss": platform.client_id,
            "aud": platform.issuer,
            "nonce": secrets.token_hex(16),
            f"{CLAIM}deployment_id": asked["deployment"],
            f"{CLAIM}message_type": "LtiDeepLinkingResponse",
            f"{CLAIM}version": vocabulary.VERSION,
            f"{DEEP_LINKING}content_items": [link],
            **({f"{DEEP_LINKING}data": asked["data"]} if "data" in asked else {}),
        }
        context = {"to": asked["to"], "jwt": keys.sign(claims, now=self.now), "platform": platform}
        allowing: Any = csp_update({"form-action": [quote(origin(asked["to"]), safe=":/[]")]})
        response: HttpResponse = allowing(render)(self.request, "lti/reply.html", context)
        return response


def own_account(request: SignedInRequest) -> HttpResponse:
    """The code goes from here to the LMS, so no link sent to someone can take their account."""
    if not (request.user.is_instructor and Platform.objects.exists()):
        raise Http404
    code = ""
    if request.method == "POST" and not request.user.is_superuser:
        code = tickets.OWN_ACCOUNT.issue({"user": request.user.pk}, now=timezone.now())
    return render(request, "lti/own_account.html", {"code": code})
