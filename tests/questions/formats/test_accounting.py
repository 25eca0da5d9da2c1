"""Moodle, GIFT, QTI and Blackboard files lose nothing in silence."""

import pytest

from questions import formats
from questions._content.rendering import render
from questions.formats import Bank, OptionRecord, QuestionRecord, markup, xml_tree
from tests.questions.formats.samples import PNG, question, read, statuses, zipped
from tests.questions.formats.test_moodle_xml import item, quiz
from tests.questions.formats.test_qti import (
    IMAGE,
    assessment,
    chose,
    condition,
    item1,
    item2,
    material,
)

KEYED = condition(chose(10))
BLACKBOARD = "<itemmetadata><bbmd_questiontype>Multiple Answer</bbmd_questiontype></itemmetadata>"


def unused(bank):
    return [each.text for each in bank.unused]


def texts(bank):
    return [(option.text, option.correct) for option in bank.questions[0].options]


def test_moodle_takes_one_answer_unless_told():
    assert statuses(quiz(item(fractions=(100, 100, 0)))) == ["draft"]
    assert statuses(quiz(item(fractions=(100, 100, 0), extra="<single>false</single>"))) == [
        "ready"
    ]


def test_moodle_feedback_is_kept_and_the_rest_is_listed():
    parts = {
        "correctfeedback": "Your answer is correct.",
        "partiallycorrectfeedback": "Nearly: a fish.",
        "incorrectfeedback": "Think of which one breathes under water.",
        "hint": "It swims.",
        "plugin": "Odd words",
    }
    extra = "".join(f"<{tag}><text>{text}</text></{tag}>" for tag, text in parts.items())
    bank = quiz(item(extra=f"{extra}<penalty>0.33</penalty><idnumber>f1</idnumber>"))
    [found] = bank.questions
    assert (found.explanation, found.file_id) == (parts["incorrectfeedback"], "f1")
    assert sorted(unused(bank)) == [
        "feedback: Nearly: a fish.",
        "hint: It swims.",
        "plugin: Odd words",
    ]
    assert 'answer fraction="100": o0' in found.excerpt


def test_gift_has_its_source_and_its_id_and_lists_stray_words():
    [found] = (
        bank := read("// [id:f1]\n::Fish:: Which swims? {=Cod ~Cat}\n\nA? {T#a#b#c}")
    ).questions[:1]
    assert (found.excerpt, found.file_id) == ("::Fish:: Which swims? {=Cod ~Cat}", "f1")
    assert (bank.questions[1].file_id, unused(bank)) == ("", ["c"])


SHUFFLED = item1(KEYED).replace("<render_choice>", '<render_choice shuffle="Yes">')


@pytest.mark.parametrize(
    ("content", "keeps_order"),
    [
        (f"<quiz>{item()}</quiz>", True),
        (f"<quiz>{item(extra='<shuffleanswers>1</shuffleanswers>')}</quiz>", False),
        (assessment(item1(KEYED)), True),
        (assessment(SHUFFLED), False),
        (assessment(SHUFFLED.replace('ident="20"', 'ident="20" rshuffle="No"')), True),
        (item2(), True),
        (item2().replace('responseIdentifier="R"', 'responseIdentifier="R" shuffle="true"'), False),
    ],
    ids=range(7),
)
def test_options_are_shuffled_only_where_the_file_says_so(content, keeps_order):
    assert read(content).questions[0].keep_order == keeps_order


def test_canvas_says_so_beside_the_quiz():
    settings = "<quiz><shuffle_answers>true</shuffle_answers></quiz>"
    files = {"a/a.xml": assessment(item1(KEYED)), "a/assessment_meta.xml": settings}
    assert not read(zipped(files)).questions[0].keep_order


def test_what_a_qti_item_holds_besides_is_its_scenario_or_is_listed():
    extra = f"<rubric>{material('A farm.')}</rubric><hint>{material('It swims.')}</hint>"
    bank = read(assessment(item1(KEYED, extra=extra)))
    assert (bank.questions[0].scenario, unused(bank)) == ("A farm.", ["hint: It swims."])
    assert "varequal: 10" in bank.questions[0].excerpt
    staff = read(item2('<rubricBlock view="scorer">Be kind.</rubricBlock>'))
    assert unused(staff) == ["Be kind."]


def test_blackboards_codes_become_words():
    coded = item1(KEYED).replace("Cat", "agree_disagree.true").replace("Cow", "yes_no.false")
    assert [text for text, _ in texts(read(assessment(coded)))][::2] == ["Agree", "No"]


@pytest.mark.parametrize(
    ("tests", "status"),
    [
        (f"<not>{chose('x')}</not>{chose('y')}<not>{chose('z')}</not>", "ready"),
        (chose("y"), "draft"),
    ],
)
def test_ultras_key_is_found_by_place_only_if_every_option_is_listed(tests, status):
    bank = read(assessment(item1(condition(f"<and>{tests}</and>"), extra=BLACKBOARD)))
    assert (statuses(bank), texts(bank)[1][1]) == ([status], status == "ready")


@pytest.mark.parametrize(
    ("address", "stored"),
    [
        ("@X@EmbeddedFile.requestUrlStub@X@bbcswebdav/xid-12_1", "csfiles/home_dir/__xid-12_1.png"),
        ("@X@EmbeddedFile.location@X@map.png", "res00001/embedded/map.png"),
    ],
)
def test_blackboards_pictures_are_found_or_make_a_draft(address, stored):
    files = {
        f"{stored}.xml": "<lom/>",
        "res00001.dat": assessment(item1(KEYED, f'<img src="{address}">')),
    }
    whole = read(zipped(files | {stored: PNG}))
    assert (statuses(whole), list(whole.images)) == (["ready"], [IMAGE.digest])
    assert statuses(read(zipped(files))) == ["draft"]


@pytest.mark.parametrize(
    ("stem", "status"),
    [
        ('Hear: <audio><source src="a.mp3"></audio>', "draft"),
        ('Read <a href="@@PLUGINFILE@@/tale.pdf">this</a>.', "draft"),
        ("What does <code>![a](b.png)</code> show?", "ready"),
    ],
)
def test_a_question_without_its_media_is_a_draft(stem, status):
    assert statuses(quiz(item(f"<text><![CDATA[{stem}]]></text>"))) == [status]


def test_a_question_whose_passage_was_left_out_is_a_draft():
    asked = [item(f"<text>{stem}</text>") for stem in ("Who is in the story?", "Two and two?")]
    bank = quiz(item("<text>Once, a fox…</text>", (), type="description"), *asked)
    assert statuses(bank) == ["draft", "ready"]


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<ruby>朝<rp>（</rp><rt>あさ</rt><rp>）</rp></ruby>ごはん", "朝(あさ)ごはん"),
        ('<p>Say<span style="display: none">secret</span></p>', "Say"),
        ('<ol type="I"><li>Oak</li><li>Elm</li></ol>', "I. Oak\nII. Elm"),
        ('x<span style="vertical-align: super">2</span>', "x²"),
        ("<u>ran</u> <strike>run</strike>", "*ran* ~~run~~"),
    ],
)
def test_html_keeps_what_its_reader_saw(html, markdown):
    assert markup.from_html(html) == markdown


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1250", "shift_jis"])
def test_xml_is_read_in_the_encoding_that_it_declares(encoding):
    stem = "日本" if encoding == "shift_jis" else "Żółw"
    text = f'<?xml version="1.0" encoding="{encoding}"?><quiz>{item(f"<text>{stem}</text>")}</quiz>'
    assert formats.read(text.encode(encoding)).questions[0].stem == stem


@pytest.mark.parametrize("before", ["", "\n"])
@pytest.mark.parametrize(
    ("declared", "encoding", "stem"),
    [
        ("ISO-8859-2", "iso8859-2", "Łódź śą"),
        ("koi8-r", "koi8-r", "Да"),
        ("Shift_JIS", "cp932", "日本①"),
        ("ISO-8859-1", "cp1252", "Café “x” €"),
        ("ISO-8859-1", "utf-8", "Café “x”"),
        ("UTF-16", "utf-8", "Café"),
    ],
)
def test_xml_that_was_edited_or_saved_again_keeps_its_letters(before, declared, encoding, stem):
    text = f'<?xml version="1.0" encoding="{declared}"?><quiz>{item(f"<text>{stem}</text>")}</quiz>'
    assert formats.read((before + text).encode(encoding)).questions[0].stem == stem


def test_xml_in_a_code_page_goes_to_its_parser_as_bytes(monkeypatch):
    monkeypatch.delattr(xml_tree, "parse")
    text = f'<?xml version="1.0" encoding="cp1250"?><quiz>{item("<text>Żółw</text>")}</quiz>'
    assert formats.read(text.encode("cp1250")).questions[0].stem == "Żółw"


@pytest.mark.parametrize("format", ["gift", "moodle-xml"])
def test_moodle_gets_no_backslash_that_it_would_show_and_no_joined_lines(format):
    stem = "Is it \\$5 or \\$10?\nI. Yes\nII. No"
    content = formats.write(Bank([question(stem)]), format, exam="zoo").content
    shown = content.decode().replace("&amp;", "&").replace("\\#", "#").replace("\\n", "\n")
    assert "Is it &#36;5 or &#36;10?  \nI. Yes  \nII. No" in shown
    assert render(formats.read(content).questions[0].stem) == render(stem)


@pytest.mark.parametrize("format", ["gift", "moodle-xml"])
def test_moodle_gets_nothing_retired_or_unfinished(format):
    lone = QuestionRecord("Later?", [OptionRecord("One", True)], status="draft")
    export = formats.write(
        Bank([question("Old?", status="retired"), lone, question("New?")]), format, exam="zoo"
    )
    assert [found.stem for found in formats.read(export.content).questions] == ["New?"]
    assert sum("left out (1 question)" in loss for loss in export.losses) == 2
