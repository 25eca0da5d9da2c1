from django import template
from django.utils import timezone

from examsim.attempts.models import Attempt
from examsim.progress.overview import overview_of
from examsim.progress.standing import Standing

register = template.Library()


@register.filter
def standing_since(attempt: Attempt) -> Standing:
    """Where its student stands now. The result page is in an app below this one."""
    return overview_of(attempt.student, attempt.exam, now=timezone.now()).standing
