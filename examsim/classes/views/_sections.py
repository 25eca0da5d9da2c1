"""Making a class's sections, and putting its students into them."""

from collections import Counter

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from examsim.accounts.middleware import SignedInRequest
from examsim.classes import access
from examsim.classes._exceptions import forms, sections
from examsim.classes.models import Classroom, Member
from questions._forms.guards import atomic_post


def sections_page(request: SignedInRequest, pk: int) -> HttpResponse:
    classroom, posted = access.taught_class(request.user, pk), request.POST
    adding = forms.NewSectionsForm(posted if "names" in posted else None)
    pasting = forms.PasteForm(posted if "rows" in posted else None, classroom)
    try:
        if adding.is_valid():
            sections.sections_named(classroom, adding.cleaned_data["names"])
            return redirect("sections", pk)
        if pasting.is_valid():
            sections.place(classroom, pasting.cleaned_data["rows"])
            return _report_placed(request, classroom, len(pasting.cleaned_data["rows"]))
    except sections.TooMany as reason:
        form, name = (adding, "names") if adding.is_bound else (pasting, "rows")
        form.add_error(name, str(reason))
    known = list(classroom.sections.all())
    members = Member.in_order(classroom.members.select_related("student", "section"))
    if "share_out" in posted and known:
        return _report_placed(request, classroom, sections.share_out(classroom, known))
    ticked = [member for member in members if str(member.pk) in posted.getlist("students")]
    if "move_to" in posted:
        targets = {"": None, **{str(section.pk): section for section in known}}
        if ticked and posted["move_to"] in targets:
            sections.move(dict.fromkeys(ticked, targets[str(posted["move_to"])]))
            return _report_placed(request, classroom, len(ticked))
        fault = "That section has been deleted." if ticked else "Tick the students to move first."
        messages.error(request, fault)
    sizes = Counter(member.section_id for member in members)
    context = {
        "classroom": classroom,
        "sections": [(section, sizes[section.pk]) for section in known],
        "members": members,
        "ticked": ticked,
        "unplaced": sizes[None],
        "adding": adding,
        "pasting": pasting,
    }
    return render(request, "classes/exceptions/sections.html", context)


def _report_placed(request: SignedInRequest, classroom: Classroom, count: int) -> HttpResponse:
    if count:
        messages.success(request, f"Placed {count} student{pluralize(count)}.")
    return redirect("sections", classroom.pk)


@atomic_post
def edit_section(request: SignedInRequest, pk: int, section_id: int) -> HttpResponse:
    classroom = access.taught_class(request.user, pk)
    if "delete" in request.POST:
        # A second press finds it gone.
        for section in classroom.sections.filter(pk=section_id):
            sections.delete_section(section)
            messages.success(request, f"“{section}” has been deleted.")
        return redirect("sections", pk)
    section = get_object_or_404(classroom.sections, pk=section_id)
    form = forms.SectionForm(request.POST or None, instance=section)
    if form.is_valid():
        form.save()
        return redirect("sections", pk)
    return render(request, "classes/exceptions/section.html", {"form": form, "section": section})
