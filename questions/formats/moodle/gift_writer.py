import re
from collections.abc import Callable, Iterator

from questions._content.kinds.numbers import exactly, spell
from questions._content.records import Bank, Export, QuestionRecord
from questions.formats import decoding, images, losses
from questions.formats.instructions import _asks_for_all
from questions.formats.markup import _words
from questions.formats.moodle import _outgoing, categories, texts, weights

_SPECIAL = re.compile(r"[\\~=#{}:]")
_LEFT_OUT: losses.Losses = {
    "GIFT has no questions with blanks, so they were left out": lambda q: q.kind == "blanks",
    **_outgoing.LEFT_OUT,
    "GIFT cannot escape “->”, so questions with it in a prompt or typed answer were left out": (
        lambda q: any("->" in text for text in _cut_at_arrows(q))
    ),
    "GIFT orders only plain words, so questions that need more were left out": lambda q: (
        q.kind == "ordering" and not all(map(_can_be_ordered, q.answers))
    ),
}
_LOSSES: losses.Losses = {
    **texts.SHARED_LOSSES,
    **_outgoing.LOSSES,
    "GIFT has no points, so each question has 1": lambda q: q.points != 1,
    "GIFT cannot ask for exact capitals": lambda q: q.kind == "text" and q.exact_case,
    "GIFT cannot tell “select all that apply” from “select N”": lambda q: (
        q.select_all and not _asks_for_all(q.stem)
    ),
    "The items to order lost their rationales": lambda q: (
        q.kind == "ordering" and any(option.rationale for option in q.options)
    ),
    "GIFT cannot mark a question as a draft": lambda q: q.status == "draft",
    "GIFT cannot fix the order of options": lambda q: q.keep_order and q.is_choice,
    "GIFT has no attachments, so images are data URIs, which some systems remove": lambda q: any(
        map(images.REFERENCE.search, q.texts())
    ),
}


def write(bank: Bank, exam: str) -> Export:
    kept, said = losses._sift(bank, _LEFT_OUT, _LOSSES)
    blocks, domain = [], None
    for question in kept:
        if question.domain != domain:
            domain = question.domain
            blocks.append(f"$CATEGORY: {categories.path_of(exam, domain)}")
        blocks.append("\n".join(_lines(bank, question)))
    return Export(decoding.clean("\n\n".join(blocks) + "\n").encode(), said)


def _cut_at_arrows(question: QuestionRecord) -> list[str]:
    if question.kind == "matching":
        return [prompt for prompt, _ in question.answers]
    return question.answers if question.kind == "text" else []


def _can_be_ordered(item: str) -> bool:
    """Moodle reads such an item as it stands, without formats or escapes."""
    written = _outgoing.listed(item)
    is_words = _words.is_plain(item) and _words.is_plain(texts.to_markdown(written, "moodle", ""))
    return is_words and not re.search(r"[~=#{}\\]|^//|^\[|^\$CATEGORY|&\w+;", written)


def _lines(bank: Bank, question: QuestionRecord) -> Iterator[str]:
    def text(markdown: str) -> str:
        escaped = _escape(images.embed(bank, texts.from_markdown(markdown)))
        # Naming the format again stops the text's own start from passing for a format or a weight.
        return f"[markdown]{escaped}" if escaped.startswith(("[", "%")) else escaped

    labels = [("id", question.id), *(("tag", tag) for tag in question.tags)]
    if comment := " ".join(_label(name, value) for name, value in labels if value):
        yield f"// {comment}"
    stem = text(_outgoing.under_scenario(question, question.stem)).removeprefix("[markdown]")
    opening = {
        "numeric": "#",
        "ordering": f">{len(question.answers)} ALL VERTICAL ALL_OR_NOTHING SHOW none",
    }.get(question.kind, "")
    yield f"::{_escape(texts.name_of(question))}::[markdown]{stem} {{{opening}"
    yield from (f"    {answer}" for answer in _answers(question, text))
    if question.explanation.strip():
        yield f"    ####{text(question.explanation)}"
    yield "}"


def _answers(question: QuestionRecord, text: Callable[[str], str]) -> Iterator[str]:
    match question.kind:
        case "single" | "multiple":
            is_multiple = weights.is_multiple(question)
            for option, weight in zip(question.options, weights.for_export(question), strict=True):
                marker = f"~%{weight}%" if is_multiple else "=" if option.correct else "~"
                rationale = f" #{text(option.rationale)}" if option.rationale.strip() else ""
                yield f"{marker}{text(option.text)}{rationale}"
        case "ordering":
            yield from map(_outgoing.listed, question.answers)
        case "matching":
            for prompt, answer in _outgoing.pairs(question):
                yield f"={text(prompt)} -> {_escape(answer)}"
        case "numeric":
            for low, high in (map(spell, map(exactly, bounds)) for bounds in question.answers):
                yield f"={low}" if low == high else f"={low}..{high}"
        case "text":
            for answer in map(_outgoing.literal, question.answers):
                weight = "%100%" * answer.startswith("%")
                yield f"={weight}{'[moodle]' * answer.startswith('[')}{_escape(answer)}"


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", decoding.clean(text)).replace("\n", r"\n")


def _label(name: str, value: str) -> str:
    # The space keeps a final backslash from escaping the bracket.
    value = " ".join(value.split()).replace("]", r"\]")
    return f"[{name}:{value} ]" if value.endswith("\\") else f"[{name}:{value}]"
