"""A whole sitting at a real pace, with every request sent but none of the waiting."""

from functools import partial

from benchmarks import schedule, seeding
from benchmarks.browser import SERVER_IDLE_SECONDS, BadResponse
from benchmarks.operations import Group, Student, cpu_ms
from benchmarks.room import QUESTIONS
from benchmarks.schedule import Reason

# Of a group, in each round. A sitting is hundreds of requests, so a few make a steady figure.
STUDENTS = 2


async def cost_of_a_sitting(group: Group) -> float:
    students, database = group.students[:STUDENTS], group.database
    for student in students:
        await student.browser.hang_up()
    starting = await cpu_ms(group.programs, [student.start for student in students])
    attempts = [student.room.attempt for student in students]
    await database.run(seeding.backdate, attempts, seconds=schedule.SITTING_SECONDS)
    for student in students:
        student.plan, student.right = await database.run(seeding.plan_answers, student.room.attempt)
    working = await cpu_ms(group.programs, [partial(_work, student) for student in students])
    await database.run(seeding.forget, attempts)
    return starting + working


async def _work(student: Student) -> None:
    room, given, last_at = student.room, dict[int, str](), 0
    for request in schedule.requests(room.picks, heartbeat_seconds=room.heartbeat_seconds):
        # Nothing else that the server does for a room depends on how long it has been silent.
        if request.at - last_at > SERVER_IDLE_SECONDS:
            await student.browser.hang_up()
        last_at, position = request.at, request.position
        if request.reason == Reason.SAVE:
            given[position] = "".join(
                sorted(student.plan[position][: len(given.get(position, "")) + 1])
            )
            room.choose(position, given[position])
        receipt = await room.send(
            every_item=request.reason == Reason.CATCH_UP,
            hand_in=request.reason == Reason.HAND_IN,
            seconds=request.seconds,
        )
        asked_about = {*request.seconds, *(given if request.reason == Reason.CATCH_UP else ())}
        held = {int(at): item for at, item in receipt["items"].items()}
        if {at: item["response"] for at, item in held.items()} != {
            at: given.get(at, "") for at in asked_about
        }:
            raise BadResponse(room.path, "a receipt holds other answers")
        if any(held[at]["seconds"] != spent for at, spent in request.seconds.items()):
            raise BadResponse(room.path, "a receipt holds other times")
    page = await student.browser.get(f"{room.path}result/")
    page.expect(f">{student.right} of {QUESTIONS}<")
