"""The final pass over what any reader returns, and the rules for a publishable question."""

import hashlib
import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from questions._content import kinds
from questions._content.kinds import base, choice
from questions._content.records import Bank, Problem, QuestionRecord, _Unused
from questions.formats import decoding, images, limits
from questions.formats.instructions import _asks_for_all, asks_for_several, stated_key_count

NO_KEY = choice.NO_KEY
_NO_KEY_OF_ANY_KIND = (NO_KEY, base.NO_ANSWER, "The question has no right answer.")
ALL_KEYS = "Every option is marked as correct. Check that this is meant."
_OUTSIDE_IMAGE = re.compile(
    # Code comes first, since it may only quote a picture's syntax.
    r"(?<!`)(`++)[^`]*+\1|(?<!\\)!\[(?>[^\[\]\\\n]|\\.)*+\]\((?!image:)<?([^()\s>]+)"
)
# Readers leave these alone, since they may be text: a pointer, a key on a keyboard, a column.
_POSSIBLE_MARK = re.compile(r"\w[.)]? ?\\?(\*|[←◄◀]|\(key\))\Z", re.IGNORECASE)


def faults(question: QuestionRecord) -> list[str]:
    """Why the question cannot be published, as plain sentences. Empty when it can."""
    found = [] if question.stem.strip() else ["The question has no text."]
    return [*found, *_option_faults(question), *_key_faults(question), *_size_faults(question)]


def fingerprint(question: QuestionRecord) -> str:
    """The same for two questions that differ only in white space or in the order of options."""
    options = sorted(_collapse(option.text) for option in question.options)
    prompts = (
        sorted(prompt for prompt, _ in question.answers) if question.kind == "matching" else []
    )
    others = map(_collapse, filter(None, [*prompts, question.scenario]))
    text = "\n".join([_collapse(question.stem), *options, *others])
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def finish(bank: Bank, *, exact: bool = False) -> Bank:
    """Make drafts of faulty questions and drop repeats, saying so each time.

    `exact` is for examsim's own formats, which state everything: nothing is inferred for them.
    """
    limits.check_question_count(len(bank.questions))
    for index, question in enumerate(bank.questions):
        question.rewrite_texts(decoding.clean)
        question.answers = decoding._clean_all(question.answers)
        question.choices = decoding._clean_all(question.choices)
        bank.problems += (Problem(question.line, note, index) for note in _fit_labels(question))
        if not exact:
            question.rewrite_texts(lambda text: images.extract(bank, text))
            if len(question.stem) > limits.MAX_TEXT_LENGTH:
                continue
            if question.is_choice and (len(_keys(question)) > 1 or asks_for_several(question.stem)):
                question.kind = "multiple"
                question.select_all = question.select_all or _asks_for_all(question.stem)
            if mark := _mark_on_keys(question):
                message = f"Only what is correct ends with “{mark}”. Remove it if it marks the key."
                bank.problems.append(Problem(question.line, message, index))
    _drop(bank, _oversized(bank))
    _drop(bank, _repeats(bank))
    _clear_repeated_ids(bank)
    _hold_back_faulty(bank)
    _settle_images(bank, exact=exact)
    _put_in_order(bank)
    return bank


def _put_in_order(bank: Bank) -> None:
    names = [each.sheet for each in bank.questions] + [each.sheet for each in bank.problems]
    order = {name: index for index, name in enumerate(dict.fromkeys(["", *names]))}

    def place(found: Problem | _Unused) -> tuple[int, int]:
        return order.get(found.sheet, len(order)), found.line or 0

    def settled(problem: Problem) -> Problem:
        owner = problem if problem.question is None else bank.questions[problem.question]
        return replace(problem, message=decoding.clean(problem.message), sheet=owner.sheet)

    bank.problems = sorted(map(settled, bank.problems), key=place)
    bank.unused = sorted((replace(u, text=decoding.clean(u.text)) for u in bank.unused), key=place)


def _collapse(text: str) -> str:
    return " ".join(text.split())


def _keys(question: QuestionRecord) -> list[str]:
    if not question.is_choice:
        return [json.dumps(question.answers)] if question.answers else []
    return sorted(_collapse(option.text) for option in question.options if option.correct)


def _mark_on_keys(question: QuestionRecord) -> str | None:
    """What ends every key, and appears nowhere else among the options."""
    keys = _keys(question)
    if not (keys and question.is_choice) or not (found := _POSSIBLE_MARK.search(keys[0])):
        return None
    mark = found[1]
    uses = sum(option.text.count(mark) for option in question.options)
    return mark if uses == len(keys) and all(key.endswith(mark) for key in keys) else None


def _option_faults(question: QuestionRecord) -> Iterator[str]:
    if not kinds.of(question).has_options:
        if question.options:
            yield "This kind of question takes no options."
    elif len(question.options) < 2:
        yield "A question needs at least two options."
    seen: dict[str, str] = {}
    for index, option in enumerate(question.options[: limits.MAX_OPTIONS]):
        letter = chr(ord("A") + index)
        # In code, white space can be the whole difference.
        text = option.text.strip() if re.search("`|\n\xa0", option.text) else _collapse(option.text)
        if not text:
            yield f"Option {letter} is empty."
        elif seen.setdefault(text, letter) != letter:
            yield f"Options {seen[text]} and {letter} are the same."


def _key_faults(question: QuestionRecord) -> Iterator[str]:
    keys = sum(option.correct for option in question.options)
    stated = stated_key_count(question.stem) if question.is_choice else None
    if keys and stated and stated != keys and not keys == len(question.options) == 2:
        asked = "1 answer" if stated == 1 else f"{stated} answers"
        marked = "1 option is" if keys == 1 else f"{keys} options are"
        yield f"The question asks for {asked}, but {marked} marked as correct."
    else:
        yield from kinds.of(question).faults(question)


def _size_faults(question: QuestionRecord) -> Iterator[str]:
    if len(question.options) > limits.MAX_OPTIONS:
        yield limits.TOO_MANY_OPTIONS
    if any(len(text) > limits.MAX_TEXT_LENGTH for text in question.texts()):
        yield f"A text can have at most {limits.MAX_TEXT_LENGTH:,} characters."
    lists = [question.answers, *question.choices, *question.answers]
    if any(isinstance(each, list) and len(each) > limits._MAX_PARTS_OF_AN_ANSWER for each in lists):
        yield f"A question can have at most {limits._MAX_PARTS_OF_AN_ANSWER} parts or answers."
    if not all(map(math.isfinite, _numbers_in(question.answers))):
        yield "A number in the answer is too large."


def _numbers_in(value: Any) -> Iterator[float]:
    if isinstance(value, list):
        yield from (number for each in value for number in _numbers_in(each))
    elif isinstance(value, float):
        yield value


def _fit_labels(question: QuestionRecord) -> list[str]:
    notes = []

    def fit(label: str, name: str, length: int) -> str:
        label = decoding.clean(label)
        if len(label) > length:
            notes.append(f"The {name} was cut to {length} characters.")
        return label[:length]

    question.exam, question.excerpt = map(decoding.clean, (question.exam, question.excerpt))
    question.id = fit(question.id, "id", limits.MAX_ID_LENGTH)
    question.file_id = decoding.clean(question.file_id[: limits.MAX_ID_LENGTH])
    question.domain = fit(question.domain, "domain", limits.MAX_DOMAIN_LENGTH)
    question.source = fit(question.source, "source", limits.MAX_SOURCE_LENGTH)
    question.family = fit(question.family, "family", limits.MAX_FAMILY_LENGTH)
    question.deciding_fact = fit(
        question.deciding_fact, "deciding fact", limits.MAX_DECIDING_FACT_LENGTH
    )
    if not 0 <= question.points <= limits._MAX_POINTS:
        notes.append(f"Points must be from 0 to {limits._MAX_POINTS:,}, so the question has 1.")
        question.points = 1
    question.points = round(question.points, 2)
    if len(question.tags) > limits.MAX_TAGS:
        notes.append(f"Only the first {limits.MAX_TAGS} tags were kept.")
    tags = (fit(tag, "tag", limits.MAX_TAG_LENGTH) for tag in question.tags[: limits.MAX_TAGS])
    question.tags = list(dict.fromkeys(filter(None, tags)))
    if question.number is not None and not 0 <= question.number <= limits.MAX_NUMBER:
        notes.append("The question's number is out of range, and was left out.")
        question.number = None
    return list(dict.fromkeys(notes))


def _oversized(bank: Bank) -> dict[int, str]:
    return {
        index: f"Skipped: {' '.join(found)}"
        for index, question in enumerate(bank.questions)
        if (found := list(_size_faults(question)))
    }


def _repeats(bank: Bank) -> dict[int, str]:
    """Copies with different ids were made on purpose, so they are not repeats."""
    kept: dict[tuple[str, str], int] = {}
    repeats = {}
    for index, question in enumerate(bank.questions):
        identity = fingerprint(question), question.id
        first_index = kept.setdefault(identity, index)
        if first_index == index:
            continue
        first, keys = bank.questions[first_index], _keys(question)
        here, there = _mention(bank, question), _mention(bank, first)
        if keys and not _keys(first):
            kept[identity] = index
            repeats[first_index] = f"Skipped: {here} is the same, and has a key."
        elif keys == _keys(first) and not _rationales(question) <= _rationales(first):
            message = f"It is the same as {there}, but with other rationales."
            bank.problems.append(Problem(question.line, message, index))
        else:
            repeats[index] = f"Skipped: it repeats {there}."
            if keys and keys != _keys(first):
                bank.hold_back(first_index, f"It is repeated with another key by {here}.")
    return repeats


def _rationales(question: QuestionRecord) -> set[str]:
    return {_collapse(option.rationale) for option in question.options if option.rationale}


def _mention(bank: Bank, question: QuestionRecord) -> str:
    if not question.line:
        return "another question"
    preposition = "on" if bank.unit in ("line", "page") else "in"
    return f"the question {preposition} {bank.place_of(question)}"


def _drop(bank: Bank, reasons: dict[int, str]) -> None:
    kept = [index for index in range(len(bank.questions)) if index not in reasons]
    moved: dict[int | None, int] = {old: new for new, old in enumerate(kept)}
    bank.problems = [
        replace(problem, question=moved.get(problem.question))
        for problem in bank.problems
        if problem.question not in reasons
    ]
    dropped = ((bank.questions[index], reason) for index, reason in reasons.items())
    bank.problems += (Problem(each.line, reason, sheet=each.sheet) for each, reason in dropped)
    bank.questions = [bank.questions[index] for index in kept]


def _clear_repeated_ids(bank: Bank) -> None:
    owners: dict[str, QuestionRecord] = {}
    for index, question in enumerate(bank.questions):
        if question.id and (owner := owners.setdefault(question.id, question)) is not question:
            where = _mention(bank, owner)
            message = f"The id “{question.id}” belongs to {where}, and was left out."
            bank.problems.append(Problem(question.line, message, index))
            question.id = ""


def _hold_back_faulty(bank: Bank) -> None:
    reported = {problem.question for problem in bank.problems}
    for index, question in enumerate(bank.questions):
        found = [] if question.status == "retired" else faults(question)
        # A reader that made a draft has already said, more exactly, why there is no key.
        if question.status == "draft" and index in reported:
            found = [fault for fault in found if fault not in _NO_KEY_OF_ANY_KIND]
        if found:
            bank.hold_back(index, " ".join(found))
        elif question.status == "ready" and _has_only_keys(question):
            # Real multi-select banks have these, so it is only pointed out.
            bank.problems.append(Problem(question.line, ALL_KEYS, index))


def _has_only_keys(question: QuestionRecord) -> bool:
    return question.is_choice and all(option.correct for option in question.options)


def _settle_images(bank: Bank, *, exact: bool) -> None:
    used: set[str] = set()
    for index, question in enumerate(bank.questions):
        texts = question.texts()
        if not any("](" in text for text in texts):
            continue
        used.update(digest for text in texts for digest in images.REFERENCE.findall(text))
        feedback = {question.explanation, *(option.rationale for option in question.options)}
        asked = _files_outside(text for text in texts if text not in feedback)
        for address in _files_outside(texts):
            if address.startswith("data:"):
                message = "An image is damaged, too large or of a kind that cannot be shown."
            else:
                message = f"The image “{address[:100]}” is not in the file. Attach it afterwards."
            bank.problems.append(Problem(question.line, message, index))
        # examsim's own files state the status.
        if asked and question.status == "ready" and not (exact or question.id):
            question.status = "draft"
    bank.images = {digest: image for digest, image in bank.images.items() if digest in used}


def _files_outside(texts: Iterable[str]) -> list[str]:
    found = (match[2] for text in texts for match in _OUTSIDE_IMAGE.finditer(text))
    return list(dict.fromkeys(filter(None, found)))
