from typing import Any

from django.core.management.base import CommandError
from django.utils import timezone

from examsim._lti import courier
from examsim._lti.models import Grade
from examsim.hosting.preparing import prepare
from examsim.management._base import SiteCommand


class Command(SiteCommand):
    help = "Send each LMS the grades that it lacks, and read the rosters that are due."
    requires_system_checks = ()

    def handle(self, **options: Any) -> None:
        prepare()
        now = timezone.now()
        unsent = Grade.objects.unsent().filter(link__course__platform__is_active=True)
        unsent.update(due_at=now)
        courier.make_rounds(now=now, early=True)
        if count := unsent.count():
            reasons = unsent.exclude(error="").values_list("error", flat=True).distinct()[:5]
            raise CommandError(" ".join([f"Grades not yet sent: {count}.", *reasons]))
        self.stdout.write("No grade is waiting to be sent.")
