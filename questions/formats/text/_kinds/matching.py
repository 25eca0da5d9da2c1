"""Matching: a question with two lists, a section of numbered prompts, or "left = right"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from questions._content.records import OptionRecord, QuestionRecord
from questions.formats.text._cues import blank, is_lettered, is_numbered
from questions.formats.text._kinds import columns
from questions.formats.text._kinds.task import Form, Item, Task
from questions.formats.text._ledger import join, retype
from questions.formats.text.headings import is_section
from questions.formats.text.lines import _OWN_KEY, Kind, Line, content_after, opening_words
from questions.formats.text.patterns import caseless, comparable, narrow
from questions.formats.text.render import as_text, markdown
from questions.formats.text.styled import Styled

_ASKS_TO_MATCH = caseless(
    r"(?:^|[.:?,-] |\bto answer,? )(?:match|pair|drag)(?: up| and drop)? "
    r"(?:each|the|these|every|column|list|\w+ (?:to|with)\b)"
)
_LABEL = r"\(?(\d{1,4}|[a-z])\)?"
_PAIR = caseless(rf"{_LABEL}\s*+(?:[-–—=]*+>|[-–—=:.→])?\s*+{_LABEL}(?!\w)(?>[.,;|\s]|and\b)*+")
_ALONE = caseless(r"\(?([a-z])\)?(?:$|[.):]\s*+|\s++[-–—(])")
# "1-B, 2-A" or "1 and 2": the options of a choice question about a list.
_CODE = caseless(r"(?>[\W\d]|\b(?:[a-z]|and|only|both|i+v?)\b)++")
_EQUALS = (re.compile(r"(?:^|\s)=(?:\s|$)"), re.compile("="))


def mark_matching(lines: list[Line]) -> list[Line]:
    """The lines, without the lists of matching questions, which their tasks now hold."""
    kept: list[Line] = []
    # Where, among those kept, the question or section that the lines belong to begins.
    lead = 0
    is_asked = False
    index = 0
    while index < len(lines):
        line = lines[index]
        if is_asked and columns.begins_columns(line):
            is_asked = False
            found = columns.read_columns(lines, index)
            if found and (stop := _lift(lines, found, kept, lead)):
                index, lead = stop, len(kept)
                continue
        is_declared = line.task is not None and line.task.form is Form.MATCHING
        may_ask = line.kind not in (Kind.BLANK, Kind.OPTION, Kind.KEY, Kind.EXPLANATION)
        asks = may_ask and bool(_ASKS_TO_MATCH.search(narrow(line.body.text)))
        if is_numbered(line) or is_section(line):
            lead, is_asked = len(kept), asks or is_declared
        elif is_lettered(line) or line.kind in (Kind.KEY, Kind.EXPLANATION):
            lead, is_asked = len(kept) + 1, False
        elif asks or (is_declared and line.has_content):
            is_asked = True
        kept.append(line)
        index += 1
    return kept


def _lift(lines: list[Line], found: columns.Columns, kept: list[Line], lead: int) -> int | None:
    """Put stand-ins for the lists among the lines that are kept, and say where to go on."""
    above = [line for line in kept[lead:] if line.has_content]
    if not above or all(_CODE.fullmatch(item.text) for item in found.lettered):
        return None
    stop, key = key_below(lines, found.stop)
    below = content_after(lines, found.stop - 1)
    if below is not None and is_lettered(lines[below]):
        return None
    pairs = _pairs(key, found.numbered, found.lettered)
    if key and not pairs and not (above[0].task and above[0].task.form is Form.MATCHING):
        return None
    # Under "Answers", the keys of the whole paper may follow.
    if not pairs.keys() <= {item.label for item in (*found.numbered, *found.lettered)}:
        stop, key = found.stop, ""
    is_one_question = is_numbered(above[0]) and found.numbered[0].label == "1"
    if is_numbered(above[0]) and not (is_one_question or any(map(_is_direction, above[1:]))):
        return None
    task = Task(Form.MATCHING, prompts=found.numbered, items=found.lettered)
    if any(item.key for item in found.lettered):
        task.prompts, task.items = task.items, task.prompts
    # The titles of the columns go with them, but never the stem's first line.
    for line in above[max(len(above) - 2, 1 + (not above[0].body and is_one_question)) :][::-1]:
        if not columns.is_column_title(line) or _is_direction(line):
            break
        retype(line, Kind.FURNITURE, "title of a column")
        line.whole = line.body = Styled()
    if is_one_question:
        section = above[0].task or Task()
        task.points, above[0].task, above[0].is_opener = section.points, task, True
    else:
        _spread(task, kept, lead, found.numbered)
    if key:
        kept.append(own_key(lines[found.stop : stop], key))
    return stop


def _is_direction(line: Line) -> bool:
    return bool(_ASKS_TO_MATCH.search(narrow(line.whole.text)))


def _spread(task: Task, kept: list[Line], lead: int, numbered: list[Item]) -> None:
    """Each number stays as a question, so that those after it follow on and its key finds it."""
    first, section = kept[lead], kept[-1].task
    is_declared = section is not None and section.form is Form.MATCHING
    if is_section(first) or (is_declared and not is_numbered(first)):
        start = lead + is_section(first)
    else:
        start = next((i for i in range(lead, len(kept)) if _is_direction(kept[i])), len(kept))
    task.introduction = [as_text(line, line.whole) for line in kept[start:] if line.has_content]
    kept[start:] = map(blank, kept[start:])
    if section:
        task.introduction = task.introduction or section.introduction[:1]
        task.points, task.total = section.points, section.total if is_declared else None
    task.is_spread = True
    for item in numbered:
        text = item.lines[0].whole
        line = Line(Kind.NUMBER, item.lines[0].place, text, text, label=item.label, shape=".")
        kept.append(replace(line, number=int(item.label), task=task, is_opener=True))


def own_key(written: list[Line], key: str) -> Line:
    """Pairs that answer one question, and are no list of the keys of several."""
    *others, last = written
    join(last, others, "pairs")
    return Line(Kind.KEY, last.place, Styled(key), Styled(key), label=_OWN_KEY, trace=last.trace)


def key_below(lines: list[Line], start: int) -> tuple[int, str]:
    """A key straight under the lists, which may have a line for each pair, and where it stops."""
    index = content_after(lines, start - 1)
    if index is None or lines[index].kind is not Kind.KEY:
        return start, ""
    parts, stop = [lines[index].body.text], index + 1
    labels: set[str] = set()
    while (index := content_after(lines, stop - 1)) is not None:
        line = lines[index]
        text = narrow((line.whole.cut(1) if line.is_bulleted else line.whole).text)
        if not (pairs := _written_pairs(text)) or labels & pairs.keys():
            break
        labels |= pairs.keys()
        parts.append(text)
        stop = index + 1
    key = ", ".join(filter(None, parts))
    return stop if key else start, key


def _written_pairs(text: str) -> dict[str, str]:
    pairs, position = {}, 0
    while position < len(text):
        pair = _PAIR.match(text, position)
        if not pair or pair[1].isdigit() == pair[2].isdigit():
            return {}
        pairs[pair[1].lower()], position = pair[2].lower(), pair.end()
    return pairs


def _pairs(key: str, prompts: list[Item], items: list[Item]) -> dict[str, str]:
    """From "1-B, 2-A", "A-2, B-1", or "B, A" in the prompts' order."""
    text = narrow(key).strip(" .")
    if pairs := _written_pairs(text):
        return pairs
    letters = re.sub(r"[,;\s-]", "", text).lower()
    is_row = len(letters) == len(prompts) and set(letters) <= {item.label for item in items}
    return {p.label: letter for p, letter in zip(prompts, letters, strict=True)} if is_row else {}


def from_columns(task: Task, keys: list[list[str]]) -> tuple[QuestionRecord, list[str]]:
    """`keys` are those written for each of the question's numbers, or for its only one."""
    prompts, items = task.prompts, task.items
    given = {prompt.label: [prompt.key] if prompt.key else [] for prompt in prompts}
    doubts = []
    for prompt, written in zip(prompts, keys, strict=False):
        for key in written:
            pairs = _pairs(key, prompts, items)
            if pairs and pairs.keys() <= {item.label for item in items} and not any(given.values()):
                prompts, items = items, prompts
                given = {each.label: [] for each in prompts}
            if pairs and pairs.keys() <= given.keys():
                for label, answer in pairs.items():
                    given[label].append(answer)
            elif task.is_spread and prompt.label in given:
                given[prompt.label].append(key)
            else:
                doubts.append(f"The key {opening_words(key)} does not pair its two lists.")
    answers = []
    for prompt in prompts:
        chosen = {_named(key, items) for key in given[prompt.label]}
        text = chosen.pop() if len(chosen) == 1 else ""
        answers.append([markdown(prompt.lines), text])
        if not text and not doubts:
            doubts.append(f"No single answer is given for {opening_words(prompt.text)}.")
    options = [OptionRecord(markdown(item.lines)) for item in items]
    return QuestionRecord("", options, kind="matching", answers=answers), doubts


def _named(key: str, items: list[Item]) -> str:
    label = found[1].lower() if (found := _ALONE.match(narrow(key))) else key
    by_label = (item for item in items if item.label == label)
    by_text = (item for item in items if comparable(item.text) == comparable(key))
    item = next(by_label, None) or next(by_text, None)
    return markdown(item.lines) if item else ""


def from_equations(items: list[Item]) -> tuple[QuestionRecord, list[str]]:
    """A line with nothing before its "=" adds an answer that no prompt takes."""
    answers, options, doubts = [], [], []
    for item in items:
        signs = next(filter(None, (list(islice(_signs(item, p), 2)) for p in _EQUALS)), [])
        if len(signs) != 1:
            doubts.append(f"{opening_words(item.text)} needs one “=” between its two halves.")
        if not signs:
            answers.append([markdown(item.lines), ""])
            continue
        index, sign = signs[0]
        line = item.lines[index]
        left = markdown([*item.lines[:index], as_text(line, line.whole.cut(0, sign.start()))])
        right = markdown([as_text(line, line.whole.cut(sign.end())), *item.lines[index + 1 :]])
        answers += [[left, right]] if left else []
        options += [right] if right else []
    records = list(map(OptionRecord, dict.fromkeys(options)))
    return QuestionRecord("", records, kind="matching", answers=answers), doubts


def _signs(item: Item, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
    for index, line in enumerate(item.lines):
        yield from ((index, sign) for sign in pattern.finditer(line.whole.masked()))
