"""Students with long histories, who all open a dashboard that has never been worked out."""

import asyncio
import random
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from benchmarks import backlog, seeding
from benchmarks.browser import Browser
from examsim.attempts import lifecycle

MOCKS = 20
PATIENCE_SECONDS = 300


@transaction.atomic
def add_histories(count: int) -> list[str]:
    """Call through `Database.run`. One student sits the mocks, and the rest get copies."""
    exam, now, rng = seeding.the_exam(), timezone.now(), random.Random(0)
    first, *rest = students = seeding.add_students("returning", count)
    for days in range(MOCKS, 0, -1):
        then = now - timedelta(days=days)
        seeding.complete(lifecycle.start_mock(first, exam, now=then, rng=rng), rng, now=then)
    for attempt in first.attempts.all():
        for student in rest:
            backlog.copy_attempt(attempt, student.pk)
    return [student.username for student in students]


@dataclass(frozen=True, slots=True)
class Returning:
    browsers: list[Browser]

    async def open_dashboards(self) -> None:
        for page in await asyncio.gather(*(browser.get("/") for browser in self.browsers)):
            page.expect("chance of passing")


async def sign_in(stack: AsyncExitStack, site_url: str, usernames: list[str]) -> Returning:
    browsers = []
    for username in usernames:
        browser = await stack.enter_async_context(Browser(site_url, patience=PATIENCE_SECONDS))
        await browser.sign_in(username, seeding.PASSWORD, then="/history/")
        browsers.append(browser)
    return Returning(browsers)
