"""Find text that names options by position, which shuffling would make wrong.

In doubt the order is kept: a fixed order costs little, and wrong text costs trust.
The vocabulary covers English, Spanish, French, German, Portuguese, Italian and Chinese.
`other_options` knows "all of the above" in the other languages that import reads.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_uppercase

from questions._content.other_options import is_about_the_others
from questions._content.records import QuestionRecord


def _any(words: str) -> str:
    """A pattern for any of these, in any case. A tilde stands for a space."""
    return f"(?i:{'|'.join(words.split()).replace('~', ' ')})"


def _phrase(*patterns: str) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(patterns)}){_END}", re.MULTILINE)


# Not \w, which would join a letter to the Chinese around it.
_LATIN = "0-9A-Za-zÀ-ÖØ-öø-ɏ"
_END = rf"(?![{_LATIN}])"

_OPTION = _any(
    "options? choices? alternatives? distractors? opci[oó]n(?:es)? alternativ[ae]s? choix"
    " option(?:en)? antwortmöglichkeit(?:en)? auswahl op[çc](?:ão|ao|ões) opzion[ei] scelt[ae]"
)
_ANSWER = _any("answers? respuestas? réponses? antwort(?:en)? respostas? rispost[ae]")
_ITEM = _any(
    "responses? statements? letras? incisos? lettres? propositions? aussagen? lettera"
    " afirmaci[oó]n(?:es)? affirmations? afirmativas? affermazion[ei]"
)
_ORDINAL = _any(
    r"first second third fourth fifth sixth last final penultimate previous preceding next latter"
    r" top bottom [1-9](?:st|nd|rd|th) primer[ao]?s? segund[ao] tercer[ao]? cuart[ao] quint[ao]"
    r" [uú]ltim[aoe]s? premi(?:er|ère)s? deuxième seconde troisième quatrième cinquième"
    r" derni(?:er|ère)s? (?:erst|zweit|dritt|viert|fünft|letzt|vorherig)e[nrs]? primeir[ao]s?"
    r" terceir[ao] quart[ao] prim[ae] seconda terza"
)
_FEW = _any("two three four dos tres deux trois beiden zwei drei duas três due tre")
_IS = _any("is are was were es son está estão est sont ist sind é são è sono")
_VERDICT = _any(
    r"(?:in)?correct(?:[aoe]s?)? wrong right best (?:the~)?(?:answer|key) distractors?"
    r" fals[ao]s? faux fausses? bonnes? richtig falsch korrekt (?:in)?corret+[aoe]s? certas?"
    r" errad[ao]s? errat[ae] sbagliat[ae] giust[ae] esatt[ae]"
)
_AND = (
    rf"(?:, ?| ?[&+/、和与或及] ?|,? {_any('and or nor y o ni et ou und oder noch e ed nem né')} )"
)
_JUDGED = rf" {_IS} (?:{_any('not also both all the a la die nicht')} ){{0,2}}{_VERDICT}{_END}"
_CLAUSE_END = rf"(?= ?(?:[.,;:!?)]|$)| {_IS} )"
_LETTER = r"[(\[\"“'‘`]?[A-H](?![-/'’]\w)"
# On their own, "a" and "e" are words.
_SMALL_LETTER = (
    rf"(?:[(\[]?[b-dfgh](?![-/.'’]\w)|[(\[]?[ae](?:{_CLAUSE_END}|(?=(?:{_AND}|-)[b-h]\b)))"
)
_NUMBER = r"(?:#|n[o°º]\.? ?|number )?\(?(?:[1-9](?![.,]\d|-\D|[%/]| questions?\b)|[IV]{2,3})"
_EARLIER = _any(
    "above below preceding previous foregoing aforementioned anterior(?:es)? arriba acima"
    " (?:ci-)?dessus précédente?s? (?:oben~)?genannten obigen vorherigen oben precedent[ei] sopra"
)
_ALL = _any(
    "all none both neither either any each todas? todos? ningun[ao] ambas toutes tous aucune?"
    " alles? keine[rs]? nichts beide nenhuma? tutt[ei] nessun[ao] entrambe"
)
_OF_THE = _any(
    r"of the these those them de las los lo la as os das dos des les ces estas ellas der die davon"
    r" dieser di le delle queste quelle destas listed mentioned two three"
)

_NOUN = f"(?:{_OPTION}|{_ANSWER})"
_FIRST_FEW = f"(?:{_ORDINAL} {_FEW}|{_FEW} {_ORDINAL})"
_ALL_OF = rf"{_ALL}(?: (?:{_OF_THE}|{_NOUN}|{_ITEM})){{0,4}}"

_ANYWHERE = (
    # "Option B", "statement c", "answer 4", "the answer is C".
    rf"(?:{_NOUN}|{_ITEM}):? (?:{_LETTER}|{_SMALL_LETTER})",
    rf"{_NOUN} ?{_NUMBER}|{_OPTION} {_any('one two three four five')}",
    rf"{_NOUN}(?: {_VERDICT})?(?::| {_IS}:?)(?: la| die| a)? "
    rf"(?:\(?[B-H](?![-/+#])|{_SMALL_LETTER}|(?:A|(?P<value>[1-9])){_CLAUSE_END})",
    # "The last answer", "the third is wrong".
    rf"(?<!\ba ){_ORDINAL}(?: {_FEW})? {_NOUN}(?! for\b)",
    rf"{_ORDINAL}(?: {_FEW}| one)?{_JUDGED}",
)
# A stem may say "the options below", or "the first two" of its own things.
_AFTER_THE_STEM = (
    rf"{_ALL_OF} {_EARLIER}"
    rf"(?:{_CLAUSE_END}|(?= (?:{_NOUN}|{_ITEM}|{_any('hold apply can may will have and or')})\b))",
    rf"{_ALL} of the above|[1-9]{_AND}[1-9] above",
    rf"{_NOUN} (?:listed )?{_EARLIER}{_CLAUSE_END}|(?:above|below) {_NOUN}",
    rf"{_FIRST_FEW}(?= {_IS} )|{_ALL_OF} {_FIRST_FEW}{_CLAUSE_END}",
)
_IN_FEEDBACK = (
    # "b is wrong", "(c)", "both a and c", and lines such as "d: too slow" and "2. Incorrect".
    rf"(?<![^\s(#])(?:[a-h]|(?P<subject>[1-9]))\)?{_JUDGED}",
    r"(?:(?<!\S)|(?<=\()(?<!\w\())[a-h]\)",
    rf"{_ALL} [a-h]{_AND}[a-h]|(?<!\S)[a-h]{_AND}[b-h] {_IS}",
    r"(?<=\bThe )(?:first|second|third|fourth|fifth|last) one",
    rf"^(?:[a-h](?:[.:]| [-–—]) \w+|[1-9](?:[.):]| [-–—]) {_VERDICT})",
)
_STEM_PHRASE = _phrase(*_ANYWHERE)
_OPTION_PHRASE = _phrase(*_ANYWHERE, *_AFTER_THE_STEM)
_FEEDBACK_PHRASE = _phrase(*_ANYWHERE, *_AFTER_THE_STEM, *_IN_FEEDBACK)
# Searching for those is slow, so they are tried only at the words that can open them.
_OPENER = re.compile(rf"{_NOUN}\d?|{_ITEM}|{_ORDINAL}|{_FEW}|{_ALL}|above|below|[a-h1-9]")
_WORD = re.compile(f"[{_LATIN}]+")

_CHINESE_PHRASE = re.compile(
    rf"(?:选项|選項|答案|选|選)[是为為:]? ?\(?[A-Ha-h1-9一二三四五]{_END}(?![.个個种種])"
    r"|(?:第[一二三四五1-9]|最[后後]一|[前后後][两兩三])[个個]?(?:选项|選項|答案|[项項](?!目))"
    r"|(?:以上|上述)(?:[都均皆全]|[各三两兩]|答案|选项|選項|说法|說法|所有)"
)
# As a whole option: "None of these", "Both are correct", "a and c only". "None" is a value.
_ABOUT_OTHERS = re.compile(
    rf"(?!None$){_ALL_OF}(?:{_JUDGED})?|(?i:the (?:above|former|latter))"
    rf"|(?:{_ALL} |{_any('only solo seulement nur apenas')} )?"
    rf"\(?[a-hA-H]\)?(?:{_AND}\(?[a-hA-H]\)?)+(?: \w+){{0,3}}"
    rf"|{_ALL} \(?[1-9]\)?{_AND}\(?[1-9]\)?|(?i:same as) \(?[b-h1-9]\b.*"
)

# A capital on its own, and not part of "C++", "B-tree", "Q&A", "D.C." or "20 °C".
_CAPITAL = re.compile(
    rf"[A-Z](?<![{_LATIN}°&\\_`].)(?<![{_LATIN}][-/.].)"
    rf"(?![{_LATIN}#_`]|\+\+|[-/&][{_LATIN}]{{2}}|-\d|\.[A-Z]\b|\(| ?[=<>])"
)
_LABEL_BEFORE = re.compile(
    r"(?:\b"
    + _any(
        r"vitamin[ae]?s? plan[os]? piano models? modelos? modèle modell[oe]? class(?:e|es)? types?"
        r" tipo typ groups? grupo groupe gruppe gruppo variants? versions? series teams? company"
        r" accounts? regions? zones? vpc subnets? sites? servers? hosts? nodes? users? tables?"
        r" columns? points? matrix vector set events? grade level tier phase figure exhibit"
        r" appendix section hepatitis influenza drive key~of parameter (?:written|coded)~in"
    )
    + rf"(?: [A-Z]{_AND}(?:[A-Z]{_AND})*| )|维生素|維生素|\d ?"
    # A proper name, as in "a Series B round".
    r"|[a-z] (?!Solution|Approach|Lösung|Möglichkeit|Variante)[A-Z][a-z]+ )$"
)
_LABEL_AFTER = re.compile(
    _any(
        r"~(?:is~an?~(?:[\w-]+,?~){0,3})?(?:language|compiler|programming)"
        r" ~(?:code|programs?|librar(?:y|ies)|standard|cells?|major|minor|record)\b"
        r" ~(?:and|or)~C(?:\+\+|\#) /[A-Z](?:/[A-Zn])?[~-](?:test|experiment) ~?[语語]言"
    )
)
# "A" and "I" are words too. They name an option when what follows could follow no article.
_AS_SUBJECT = re.compile(
    rf"[^\w\s]|[^\s{_LATIN}]|$|\n| [-–—(]|{_AND}[B-H]{_END}| (?:{_IS}|\w+n['’]t"
    r"|(?:\w+ly )?(?!(?:sales|series|species|news|lens|savings|sports|games|\w+ics|\w+ions)\b)"
    r"[a-z]+[^\Wsuia]s|has|would|could|should|can|cannot|will|might|may|only|also|alone|but"
    rf"|because){_END}"
)

_NOT_PROSE = re.compile(
    r"```.*?(?:```|\Z)|`(?![A-Z]`)[^`\n]*`|\$[^\s$][^$\n]{0,200}(?<!\s)\$(?!\d)"
    r"|https?://\S+|\b[A-Za-z]:[\\/]\S*|A/B\b(?! (?:are|is wrong))",
    re.DOTALL,
)
_EMPHASIS = re.compile(r"\*|\\|_(?:(?<!\w_)_*|\b)")
_CONTEXT = 40
# In an option: "C. Dickens", "E. coli" and the drive "D:", but not "Do B. Then stop".
_INITIAL = re.compile(
    r"(?:^|(?<=[,.(] )|(?<=\()|\b(?:[A-Z]\w{2,}|by|and|of|the) )(?>[A-Z]\. ?)++(?=\w)\w+"
    r"|\b[A-Z](?::$|:? drive\b)"
)


def may_shuffle(question: QuestionRecord) -> bool:
    texts = [option.text.strip(" .").casefold() for option in question.options]
    # Such options have an order of their own, though no words to mend.
    labels = "".join(text[0] if text[1:2] in ("", ".") else "?" for text in texts if text)
    ordered = texts == ["true", "false"] or labels == ascii_uppercase[: len(texts)].lower()
    return not (question.keep_order or ordered or any(position_references(question)))


def position_references(question: QuestionRecord) -> Iterator[str]:
    """The phrases that depend on the order of the options."""
    stem = _prose(question.stem)
    options = [_prose(option.text) for option in question.options]
    rationales = (option.rationale for option in question.options)
    feedback = [_prose(text) for text in (question.explanation, *rationales) if text]
    letters = set(ascii_uppercase[: len(options)])
    values = set(re.findall(r"\d+", " ".join(option.text for option in question.options)))
    # The stem's own letters are names, as in "Warehouse B".
    names = {_with_word_before(letter) for letter in _CAPITAL.finditer(stem) if _is_letter(letter)}

    yield from _phrases(stem, values, _STEM_PHRASE)
    initials = {found for text in options for found in _INITIAL.findall(text)}
    for text, option in zip(options, question.options, strict=True):
        is_about_others = len(text) < 2 * _CONTEXT and _ABOUT_OTHERS.fullmatch(text.strip(" .!。"))
        if is_about_others or is_about_the_others(_NOT_PROSE.sub("‹code›", option.text)):
            yield text.strip(" .!。")
        elif len(text.strip(" .")) > 1:
            yield from _phrases(text, values, _OPTION_PHRASE)
            own_letters = letters - {name[-1] for name in names}
            yield from _capitals(_INITIAL.sub("‹name›", text), own_letters, names)
    for text in feedback:
        yield from _phrases(text, values, _FEEDBACK_PHRASE)
        for name in sorted(initials)[:_CONTEXT]:
            text = text.replace(name, "‹name›")
        yield from _capitals(text, letters, names)


def _prose(markdown: str) -> str:
    # NFKC makes plain letters of full-width and circled ones.
    text = _NOT_PROSE.sub("‹code›", unicodedata.normalize("NFKC", markdown))
    lines = _EMPHASIS.sub("", text).strip().splitlines()
    return "\n".join(" ".join(line.split()).lstrip("-> ") for line in lines)


def _phrases(text: str, values: set[str], phrase: re.Pattern[str]) -> Iterator[str]:
    for word in _WORD.finditer(text):
        found = _may_open_phrase(word[0]) and phrase.match(text, word.start())
        # "The answer is 4" names no position when an option says 4.
        if found and values.isdisjoint(found.groupdict().values()):
            yield found[0]
    if not text.isascii():
        yield from _CHINESE_PHRASE.findall(text)


@lru_cache(maxsize=50_000)
def _may_open_phrase(word: str) -> bool:
    return bool(_OPENER.fullmatch(word))


def _capitals(text: str, letters: set[str], names: set[str]) -> Iterator[str]:
    """A lone capital names an option unless its neighbours show that it is something else."""
    for letter in _CAPITAL.finditer(text):
        if letter[0] not in letters or not _is_letter(letter):
            continue
        named = _with_word_before(letter)
        if not (
            (len(named) > 1 and named in names)
            or _LABEL_BEFORE.search(_before(letter))
            or _LABEL_AFTER.match(text, letter.end())
        ):
            yield _excerpt(letter)


def _is_letter(letter: re.Match[str]) -> bool:
    if letter[0] not in "AI" or _AS_SUBJECT.match(letter.string, letter.end()):
        return True
    # In the middle of a sentence, an article would have no capital.
    return letter[0] == "A" and bool(re.search(r"\b[a-z]+,? $", _before(letter)))


def _before(letter: re.Match[str]) -> str:
    return letter.string[max(0, letter.start() - _CONTEXT) : letter.start()]


def _with_word_before(letter: re.Match[str]) -> str:
    word = re.search(r"\b\w+ $", _before(letter))
    return (word[0].lower() if word else "") + letter[0]


def _excerpt(letter: re.Match[str]) -> str:
    """The letter with a little of its clause on each side."""
    before = re.search(r"(?:\b\w+ )?\(?$", _before(letter))
    after = re.match(r"\)?(?: ?\w{1,12}\b){0,2}", letter.string[letter.end() :][:_CONTEXT])
    return f"{before[0] if before else ''}{letter[0]}{after[0] if after else ''}"
