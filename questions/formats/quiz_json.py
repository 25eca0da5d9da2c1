"""The JSON or YAML of quiz apps and trivia collections, whatever its fields are called."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise, zip_longest
from typing import Any

from questions._content.records import Bank, UnreadableFile
from questions.formats import _members, _quiz_json_kinds, limits
from questions.formats._members import UnusedMembers, items_of, text_of
from questions.formats.entries import Choice, Entry, KeyHabits, add_entries, trivia
from questions.formats.entries._neighbours import (
    counts_questions,
    may_be_key,
    settle_options,
    settle_title,
)
from questions.formats.entries._other_kinds import kind_of
from questions.formats.entries._types import VAGUE, is_one_of, kind_named
from questions.formats.entries.entry import (
    _PICTURE_FILE,
    _paragraphs,
    flag,
    split_options,
    split_tags,
)
from questions.formats.entries.names import Name, Role, understand
from questions.formats.json_tree import Object, _Bare
from questions.formats.source import Source

Fields = dict[Role, list[tuple[Name, Any]]]
_Around = dict[Role, str]

_TEXT_ROLES = (
    *(Role.STEM, Role.PASSAGE, Role.CODE, Role.IMAGE, Role.EXPLANATION, Role.TYPE),
    *(Role.DOMAIN, Role.SOURCE, Role.STATUS, Role.ID, Role.IMAGE_DESCRIPTION),
    *(Role.POINTS, Role.TOLERANCE, Role.EXACT_CASE, Role.MODEL_ANSWER),
)
# An object gives these to the questions inside it.
_SHARED_ROLES = (Role.DOMAIN, Role.PASSAGE)
_YAML_ITEM = re.compile(r"^ *+(?:- ++[a-z_]++:.*+|[\w-]++: *+)\n ++\S", re.MULTILINE)
_YAML_OPTIONS = re.compile(r"^[ -]++\w*(?:options|choices|answers): *+(?:$|[\[{&*])", re.MULTILINE)
_MAX_FIELDS = 200
_ANSWER_ROLES = {Role.OPTIONS, Role.OPTION, Role.WRONG_ANSWER, Role.KEY}
_LABEL_NAMES = ("id", "key", "letter", "option id", "label", "value", "option")
# These mark the files of react-quiz-component, whose keys count from 1.
_FROM_ONE_FIELDS = {"answerSelectionType", "messageForCorrectAnswer"}
_SEVERAL_NAMES = {"multiple", "multi select", "multiple correct answers", "allow multiple"}


def recognises(source: Source) -> bool:
    return source.json is not None


def read(source: Source) -> Bank:
    return _read_tree(source.json)


def _recognises_yaml(source: Source) -> bool:
    """Much plain text is valid YAML, so without the extension a file has to look the part."""
    if source.name.lower().endswith((".yaml", ".yml")):
        return True
    try:
        top = source.text[:20_000]
        if not (_YAML_ITEM.search(top) and _YAML_OPTIONS.search(top)):
            return False
        return any(_questions(source._yaml, {}, UnusedMembers()))
    except UnreadableFile:
        return False


def _read_yaml(source: Source) -> Bank:
    return _read_tree(source._yaml)


def _read_tree(tree: Any) -> Bank:
    unused, questions = UnusedMembers(), []
    for question in _questions(tree, {}, unused):
        questions.append(question)
        limits.check_question_count(len(questions))
    _adopt_vague_keys([fields for _, fields, _ in questions])
    entries = [_entry(*question, unused) for question in questions]
    chosen = (f for entry, (_, f, _) in zip(entries, questions, strict=True) if not kind_of(entry))
    habits = _habits([key for fields in chosen for key in fields.get(Role.KEY, [])[:1]])
    if any(_FROM_ONE_FIELDS.intersection(found) for found, _, _ in questions):
        habits = KeyHabits(first_number=1, first_number_is_stated=True, positions=True)
    bank = Bank()
    add_entries(bank, entries, habits)
    unused.list_in(bank)
    return bank


def _adopt_vague_keys(questions: list[Fields]) -> None:
    vague = [
        (fields, pair)
        for fields in questions
        for role in (Role.UNKNOWN, Role.TAGS)
        for pair in fields.get(role, [])
        if may_be_key(pair[0])
    ]
    # Beside a key, such a name means something else.
    keyless = ((f, pair) for f, pair in vague if Role.KEY not in f)
    alone = [(f, pair) for f, pair in keyless if not any(c.correct for c in _choices(f))]
    if 2 * len(alone) > len(vague) and not counts_questions([text_of(v) for _, (_, v) in vague]):
        for fields, (name, value) in alone:
            fields[name.role].remove((name, value))
            fields.setdefault(Role.KEY, []).append((Name(Role.KEY, name.words), value))


def _habits(keys: list[tuple[Name, Any]]) -> KeyHabits:
    values = [item for _, value in keys for item in items_of(value)]
    named_index = any("ind" in name.words or "idx" in name.words for name, _ in keys)
    is_bare = any(isinstance(value, _Bare) and value.isdigit() for value in values)
    return KeyHabits(
        first_number=0,
        first_number_is_stated=named_index,
        positions=named_index or all(isinstance(value, int) for value in values),
        texts=not (named_index or is_bare) and all(isinstance(value, str) for value in values),
        first_number_is_unknown=is_bare,
    )


def _questions(
    value: Any, around: _Around, unused: UnusedMembers, place: tuple[int | None, str] = (None, "")
) -> Iterator[tuple[Object, Fields, _Around]]:
    """Every question at any depth, with the category and passage of the objects around it."""
    if isinstance(value, list):
        for item in value:
            yield from _questions(item, around, unused, place)
    elif isinstance(value, Object):
        _lift_question(value)
        # A larger object is a collection of questions by id.
        fields = _fields(value) if len(value) <= _MAX_FIELDS else {}
        if _is_question(fields):
            yield value, fields, around
            return
        own = {role: text for role in _SHARED_ROLES if (text := _first_text(fields, role))}
        for name, item in value.items():
            if item not in own.values():
                yield from _questions(item, around | own, unused, (value.line, name))
    else:
        unused.add(place[0], value, place[1][:40])


def _lift_question(found: Object) -> None:
    """Bring `{"question": {"stem": …, "choices": …}, "answerKey": …}` to one level."""
    inner = found.get("question")
    has_key = isinstance(inner, dict) and any(understand(name).role is Role.KEY for name in found)
    if has_key and _holds_questions(inner):
        found |= found.pop("question")


@lru_cache(maxsize=64)
def _names(keys: tuple[str, ...]) -> list[Name]:
    return settle_options(list(map(understand, keys)))


def _fields(found: Object) -> Fields:
    """The object's values by role, those with clear names first."""
    fields: Fields = {}
    pairs = zip(_names(tuple(found)), found.values(), strict=True)
    named = [(name, value) for name, value in pairs if value not in (None, "")]
    named = [(name, value) for name, value in named if value != [] or name.role is not Role.KEY]
    for name, value in sorted(named, key=lambda pair: pair[0].weak):
        # Beside "q", the name "a" means the answer or answers, unless there is a "b" too.
        if name.words == "a" and not {"b", "B"} & found.keys():
            name = Name(Role.OPTIONS if isinstance(value, list) else Role.KEY, "a")
        role = name.role
        if role in (Role.OPTION, Role.KEY) and not name.label and _lists_options(name, value):
            role = Role.OPTIONS
        fields.setdefault(role, []).append((name, value))
    # Beside "options", the name "answers" means the keys.
    lists = sorted(fields.get(Role.OPTIONS, []), key=lambda pair: pair[0].words in ("answers", "a"))
    if len(lists) > 1 or (lists and len(fields.get(Role.OPTION, [])) > 1):
        fields.setdefault(Role.KEY, []).append(lists.pop())
        fields[Role.OPTIONS] = lists
    return fields


def _lists_options(name: Name, value: Any) -> bool:
    if not isinstance(value, list):
        return False
    return name.role is Role.OPTION or (name.weak and any(isinstance(v, dict) for v in value))


def _is_question(fields: Fields) -> bool:
    stems = [name for name, value in fields.get(Role.STEM, []) if text_of(value)]
    values = [value for pairs in fields.values() for _, value in pairs]
    lists_questions = any(isinstance(value, list) for _, value in fields.get(Role.STEM, []))
    if lists_questions or any(map(_holds_questions, values)):
        return False
    if fields.keys() & _ANSWER_ROLES:
        return bool(stems) or any(isinstance(v, list) for _, v in fields.get(Role.OPTIONS, []))
    question_type = _first_text(fields, Role.TYPE)
    if kind_named(question_type) and not is_one_of(VAGUE, question_type) and stems:
        return not any(map(_names_a_type, values))
    # An open question has no answers, but is still reported.
    is_flat = not any(isinstance(value, list | dict) for value in values)
    return any(not name.weak or (is_flat and Role.TYPE in fields) for name in stems)


def _names_a_type(value: Any) -> bool:
    items = (item for item in items_of(value)[:1] if isinstance(item, dict))
    return any(understand(key).role is Role.TYPE for item in items for key in item)


def _holds_questions(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    if not isinstance(first, dict):
        return False
    roles = [understand(key).role for key in islice(first, _MAX_FIELDS)]
    has_options = (
        Role.OPTIONS in roles or Role.WRONG_ANSWER in roles or roles.count(Role.OPTION) > 1
    )
    return Role.STEM in roles and has_options


def _entry(found: Object, fields: Fields, around: _Around, unused: UnusedMembers) -> Entry:
    entry = Entry(found.line, {role: _first_text(fields, role) for role in _TEXT_ROLES})
    entry.fields |= {role: text for role, text in around.items() if not entry[role]}
    entry.excerpt, entry.doubts = _members.excerpt_of(found), list(_members.doubts_in(found))
    settle_title(entry, [(name, text_of(value)) for name, value in fields.get(Role.STEM, [])])
    entry.choices = _choices(fields)
    for _, value in fields.get(Role.WRONG_ANSWER, []):
        entry.wrong_answers += filter(None, map(text_of, items_of(value)))
    for _, value in fields.get(Role.TAGS, []):
        entry.tags += map(text_of, value) if isinstance(value, list) else split_tags(text_of(value))
    if any(understand(k).words in _SEVERAL_NAMES and flag(text_of(v)) for k, v in found.items()):
        entry.fields[Role.TYPE] = "multi-select"
    _add_key(entry, fields.get(Role.KEY, []))
    _add_rationales(entry, fields)
    _quiz_json_kinds.add_answers(entry, found)
    _account_for(found, entry, unused)
    if "incorrect_answers" in found and found.keys() & {"difficulty", "type"}:
        trivia.decode(entry)
    return entry


def _account_for(found: Object, entry: Entry, unused: UnusedMembers) -> None:
    """A value is used if its text is in the entry, or if it only marks or numbers something."""
    texts = [*entry.fields.values(), *entry.key, *entry.second_keys, *entry.wrong_answers]
    texts += [text for c in entry.choices for text in (c.text, c.label, c.rationale)]
    texts += [*entry.tags, *(text for part in entry.parts for text in part)]
    whole = {text.strip() for text in texts}
    for name, (key, value) in zip(_names(tuple(found)), found.items(), strict=True):
        if name.role in (Role.ID, Role.NUMBER) or name.words in _SEVERAL_NAMES:
            continue
        is_split = name.role in (Role.TAGS, Role.OPTIONS) and isinstance(value, str)
        is_read = (
            name.role not in (Role.UNKNOWN, Role.IGNORED) or may_be_key(name) or kind_of(entry)
        )
        for path, leaf in () if is_split else _members.leaves(value, key[:40]):
            text = str(leaf).strip()
            is_mark = (name.role in _ANSWER_ROLES or may_be_key(name)) and flag(text) is not None
            is_part = name.role in (Role.EXPLANATION, Role.STEM) and text in entry[name.role]
            if not (is_read and (text in whole or is_mark or is_part)):
                unused.add(found.line, leaf, path)
                if _PICTURE_FILE.fullmatch(text):
                    entry.doubts.append(f"The picture under “{path}” was left out.")
    gaps = any(not a.text and b.text for a, b in pairwise(entry.choices))
    if gaps and not any(choice.label for choice in entry.choices):
        entry.doubts.append("An option has no text.")


def _choices(fields: Fields) -> list[Choice]:
    for _, value in fields.get(Role.OPTIONS, []):
        if isinstance(value, dict) and isinstance(value.get("text"), list):
            # Data sets store the texts and the labels as two lists side by side.
            pairs = zip_longest(value["text"], items_of(value.get("label")))
            return [Choice(text_of(text), text_of(label)) for text, label in pairs]
        if isinstance(value, dict):
            return [_labelled_choice(label, item) for label, item in value.items()]
        items = value if isinstance(value, list) else split_options(text_of(value))
        return list(map(_choice, _with_clear_flags(items)))
    flags = {name.label: flag(text_of(value)) for name, value in fields.get(Role.KEY, [])}
    options = sorted(fields.get(Role.OPTION, []), key=lambda pair: pair[0].label.zfill(2))
    return [
        Choice(text_of(v), name.label, bool(name.label and flags.get(name.label)))
        for name, v in options
    ]


def _with_clear_flags(items: list[Any]) -> list[Any]:
    """In `{option: Cod, answer: true}` the answer is a flag. Beside a letter it is the text."""
    renamed, texts = [], []
    for item in items:
        keys = [k for k in item if understand(k).role is Role.KEY] if isinstance(item, dict) else []
        if len(keys) == 1 and understand(keys[0]).weak and _is_truth(item[keys[0]]):
            item = {"is answer" if key in keys else key: value for key, value in item.items()}
        renamed.append(item)
        texts.append(text_of(item).lower())
    return renamed if all(texts) and texts != list("abcdefgh"[: len(texts)]) else items


def _labelled_choice(label: str, value: Any) -> Choice:
    if (_is_truth(value) and len(label) > 1) or isinstance(value, bool):
        return Choice(label, correct=bool(flag(str(value))))
    return replace(_choice(value), label=label)


def _paired_choice(name: str, value: Any) -> Choice:
    """`B: Cod`, `Cod: true` or `correct: Cod`. YAML also makes a pair of any text with a colon."""
    role = understand(name).role
    if _is_truth(value) or isinstance(value, dict) or len(name) == 1:
        return _labelled_choice(name, value)
    if role in (Role.KEY, Role.WRONG_ANSWER):
        return Choice(text_of(value), correct=role is Role.KEY)
    return Choice(f"{name}: {text_of(value)}".strip())


def _is_truth(value: Any) -> bool:
    is_bare = isinstance(value, _Bare) and value.lower() in ("true", "false", "yes", "no")
    return is_bare or isinstance(value, bool)


def _choice(value: Any) -> Choice:
    if isinstance(value, list) and len(value) == 2 and _is_truth(value[1]):
        return Choice(text_of(value[0]), correct=bool(flag(str(value[1]))))
    choice = Choice(text_of(value))
    if not isinstance(value, dict):
        return choice
    if len(value) == 1 and not choice.text:
        return _paired_choice(*next(iter(value.items())))
    texts = {understand(key).words: text_of(item) for key, item in value.items()}
    labels = (texts[name] for name in _LABEL_NAMES if texts.get(name, choice.text) != choice.text)
    choice.label = next(labels, "")
    for name, item in zip(map(understand, value), value.values(), strict=True):
        is_flag = name.role is Role.KEY and name.words != "key"
        if (is_flag and (not name.weak or _is_truth(item))) or name.words == "is answer":
            choice.correct = choice.correct or bool(flag(text_of(item)))
        elif name.role is Role.EXPLANATION:
            choice.rationale = text_of(item)
    return choice


def _add_key(entry: Entry, named: list[tuple[Name, Any]]) -> None:
    """A list or an object of flags, one for each option, says more than a single key beside it."""
    values = [value for name, value in named if not name.label]
    for value in values:
        marks = list(map(text_of, value.values() if isinstance(value, dict) else items_of(value)))
        is_flags = all(mark.lower() in ("true", "false") for mark in marks)
        # No list of positions names one twice.
        is_flags = is_flags or ({*marks} == {"0", "1"} and len(marks) > 2)
        if is_flags and len(marks) == len(entry.choices) > 1:
            for choice, mark in zip(entry.choices, marks, strict=True):
                choice.correct = bool(flag(mark))
            return
    if values:
        entry.key = [text for item in items_of(values[0]) if (text := text_of(item).strip())]
        entry.second_keys = list(filter(None, map(text_of, values[1:])))


def _add_rationales(entry: Entry, fields: Fields) -> None:
    by_label = {name.label: value for name, value in fields.get(Role.RATIONALE, [])}
    for _, value in fields.get(Role.EXPLANATION, []):
        if isinstance(value, dict) and not text_of(value):
            by_label |= {key.lower(): item for key, item in value.items()}
        elif isinstance(value, list) and len(value) == len(entry.choices):
            by_label |= {chr(ord("a") + index): item for index, item in enumerate(value[:26])}
        elif isinstance(value, list):
            entry.fields[Role.EXPLANATION] = "\n\n".join(map(text_of, value))
    for index, choice in enumerate(entry.choices[:26]):
        found = by_label.pop(choice.label.lower() or chr(ord("a") + index), None)
        choice.rationale = choice.rationale or text_of(found)
    if not entry[Role.EXPLANATION]:
        entry.fields[Role.EXPLANATION] = _paragraphs(*map(text_of, by_label.values()))


def _first_text(fields: Fields, role: Role) -> str:
    return next(filter(None, (text_of(value) for _, value in fields.get(role, []))), "")
