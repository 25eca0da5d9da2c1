"""The exam page, sending what static/attempts/sitting.js and delivery.js send."""

import copy
import json
import random
import re
import time
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, Self

from benchmarks.browser import BadResponse, Browser, Page

QUESTIONS = 65
# htmx's timeout in templates/document.html.
PATIENCE_SECONDS = 15
# The longest silence in an assignment, and in a mock: see static/attempts/sitting.js.
HEARTBEAT_SECONDS = 55
QUIET_HEARTBEAT_SECONDS = 300
# Before a new room first asks for anything.
AFTER_STARTING_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Answer:
    position: int
    # The letters on the student's screen.
    value: str
    stamp: int


class Room:
    def __init__(self, browser: Browser, page: Page) -> None:
        page.expect("data-pick=", times=QUESTIONS).expect(f"Question {QUESTIONS} of {QUESTIONS}")
        if not (state := re.search(r'<script id="state"[^>]*>(.*?)</script>', page.text)):
            raise BadResponse(page.path, "the exam page holds no state")
        self.browser, self.path = browser, page.path
        if user := re.search(r'<html [^>]*data-user="(\d+)"', page.text):
            browser.page_user = user[1]
        held = json.loads(state[1])
        self.attempt: str = held["attempt"]
        self.deadline: float = held["deadline"] / 1000
        is_assigned = held["late"] == "waits"
        self.heartbeat_seconds = HEARTBEAT_SECONDS if is_assigned else QUIET_HEARTBEAT_SECONDS
        # Release 1.0.0, which is measured too, keeps no count.
        self.known: int | None = held.get("saves")
        self.ended = False
        self.outbox: list[Answer] = []
        self.acknowledged: list[Answer] = []
        self.picks = [int(pick) for pick in re.findall(r'data-pick="(\d+)"', page.text)]
        self._rng = random.Random(self.attempt)
        self._position = self._stamp = 0
        self._seconds = Counter[int]()
        self._unsent_seconds: set[int] = set()

    def copy_for(self, browser: Browser, attempt: str) -> Self:
        """Someone else's page, for a copy of this attempt."""
        room = copy.copy(self)
        room.browser, room.attempt = browser, attempt
        room.path = self.path.replace(self.attempt, attempt)
        room.outbox, room.acknowledged = [], []
        room._rng = random.Random(attempt)
        room._seconds, room._unsent_seconds = self._seconds.copy(), set()
        return room

    @property
    def next_position(self) -> int:
        """After the last question, the student goes round again."""
        return self._position % QUESTIONS + 1

    def answer_next(self, value: str | None = None) -> None:
        """Move on, think, and choose: at random, unless told what."""
        if self._position:
            # The moment between the last answer and pressing Next.
            self._spend(2)
        self._position = self.next_position
        self._spend(self._rng.randint(10, 50))
        value = value or "".join(sorted(self._rng.sample("ABCD", self.picks[self._position - 1])))
        self.choose(self._position, value)

    def choose(self, position: int, value: str) -> None:
        self._stamp = max(int(time.time() * 1000), self._stamp + 1)
        self.outbox.append(Answer(position, value, self._stamp))

    async def heartbeat(self) -> dict[str, Any]:
        return await self.send(seconds={})

    async def catch_up(self) -> dict[str, Any]:
        """As the page opens or regains the focus, and at the final review."""
        if self._position:
            self._spend(1)
        return await self.send(every_item=True)

    async def send(
        self,
        *,
        every_item: bool = False,
        hand_in: bool = False,
        seconds: dict[int, int] | None = None,
    ) -> dict[str, Any]:
        """One exchange. Only a receipt empties the outbox."""
        batch = list(self.outbox)
        if seconds is None:
            seconds = {at: self._seconds[at] for at in sorted(self._unsent_seconds)}
        form = {
            "changes": json.dumps([{"field": "response", **asdict(answer)} for answer in batch]),
            "seconds": json.dumps(seconds),
            "known": "" if self.known is None else str(self.known),
        }
        if every_item:
            form["all"] = "1"
        if hand_in or time.time() >= self.deadline:
            form["end"] = "now" if hand_in else "time"
        path = f"{self.path}sync/"
        reply = await self.browser.htmx(path, form, page=self.path, patience=PATIENCE_SECONDS)
        receipt: dict[str, Any] = json.loads(reply.expect(f'"{self.attempt}"').text)
        if receipt["refused"]:
            raise BadResponse(path, "an answer was refused")
        self.deadline, self.ended = receipt["deadline"] / 1000, receipt["ended"]
        self.known = receipt.get("saves")
        self.acknowledged += batch
        del self.outbox[: len(batch)]
        self._unsent_seconds -= seconds.keys()
        return receipt

    def _spend(self, seconds: int) -> None:
        self._seconds[self._position] += seconds
        self._unsent_seconds.add(self._position)
