import codecs

import pytest

from questions.formats import UnreadableFile
from questions.formats.decoding import decode
from tests.questions.formats.samples import read

WESTERN = "Café “crème” costs 3 €\nSecond line\n"
RUSSIAN = "Какой город является столицей Франции? Выберите один правильный ответ.\n" * 3
JAPANESE = "次のうち、日本で一番高い山はどれですか。正しい答えを一つ選んでください。\n" * 3


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_usual_encodings_and_line_ends_give_the_same_text(encoding, line_end):
    assert decode(WESTERN.replace("\n", line_end).encode(encoding)) == WESTERN


@pytest.mark.parametrize(("text", "encoding"), [(RUSSIAN, "cp1251"), (JAPANESE, "shift_jis")])
def test_other_scripts_are_not_taken_for_windows_1252(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_named_encoding_wins():
    assert decode("Łódź".encode("cp1250"), "cp1250") == "Łódź"


def test_xml_is_decoded_as_it_declares():
    text = '<?xml version="1.0" encoding="iso-8859-2"?><a>Łódź</a>'
    assert decode(text.encode("iso-8859-2")) == text


def test_nothing_that_a_database_refuses_gets_through():
    assert decode(codecs.BOM_UTF8 + b"a\0b") == "ab"
    assert decode(rb"a\ud800b", "unicode_escape") == "ab"


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"abc", "klingon", "not a known text encoding"),
        (b"abc", "hex", "not a known text encoding"),
        (b"fine\ncaf\xe9", "utf-8", "Line 2 is not valid utf-8"),
        ("é à ü ñ\n".encode() + b"\xe9", None, "Line 2 is not valid utf-8"),
        (bytes(range(256)), None, "Save the file as UTF-8 text"),
    ],
)
def test_what_cannot_be_decoded_is_refused(data, encoding, message):
    with pytest.raises(UnreadableFile, match=message):
        decode(data, encoding)


@pytest.mark.parametrize("word", ["René", "Léa", "café", "Noël", "Muñoz", "£5"])
def test_one_accent_in_a_western_table(word):
    text = (
        "Question,Option A,Option B,Answer\n"
        "What is the capital of France?,Paris,Rome,A\n"
        f"Which one is right?,{word},Other,A\n"
    )
    bank = read(text.encode("cp1252"))
    assert (bank.questions[1].options[0].text, bank.encoding) == (word, "Windows-1252")
