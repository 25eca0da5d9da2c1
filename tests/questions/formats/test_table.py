import pytest
from openpyxl.styles import Font, PatternFill

from questions.formats import UnreadableFile
from tests.questions.formats.samples import outline, problems, read, statuses, workbook

FISH = [["Which is a fish?", "Cat", "*Cod", "Cow"]]


@pytest.mark.parametrize(
    "header",
    [
        "Question,A,B,C,Answer",
        "question_text,option_a,option_b,option_c,correct_option",
        "QuestionText,OptionA,OptionB,OptionC,CorrectAnswer",
        "prompt,choice1,choice2,choice3,key",
        "q,opta,optb,optc,ans",
        "Stem,Option (A),Option (B),Option (C),Right answer (A-C)",
        "Question *,Answer #1,Answer #2,Answer #3,Correct answer(s)",
        "Question,Option,Option,Option,Correct",
        "Question,Answer,Answer,Answer,Correct",
        "Question,Options,,,Answer",
        "Text,First option,Second option,Third option,Solution",
        "Pregunta,Opción 1,Opción 2,Opción 3,Respuesta correcta",
        "Frage,Antwort A,Antwort B,Antwort C,Richtige Antwort",
        "Énoncé,Réponse 1,Réponse 2,Réponse 3,Bonne réponse",
        "Item,Alt A,Alt B,Alt C,Which one is right?",
        "Kysymys,A,B,C,Answer",
        "Question max 120 characters,Answer 1 max 75,Answer 2 max 75,Answer 3 max 75,Correct",
        "题目,选项A,选项B,选项C,答案",
    ],
)
def test_any_reasonable_header(header):
    bank = read(f"{header}\nWhich is a fish?,Cat,Cod,Cow,B\n")
    assert (outline(bank), bank.problems) == (FISH, [])


@pytest.mark.parametrize(
    "table",
    [
        "Zoo quiz\n\nNo.;Question;A;B;C;Key\n1;Which is a fish?;Cat;Cod;Cow;b\n2;;;;;\n",
        "Key\tC\tB\tA\tQuestion\nB\tCow\tCod\tCat\tWhich is a fish?",
        "Question,Question text,A,B,C,Answer\n1,Which is a fish?,Cat,Cod,Cow,B",
        "Question,A,B,C,D,Answer\nWhich is a fish?,Cat,Cod,Cow,,B\nQuestion,A,B,C,D,Answer",
        "Question,A,B,C,Answer\nWhich is a fish?,A. Cat,B. Cod,C. Cow,B. Cod",
        "Question,A,B,C\nWhich is a fish?,Cat,*Cod,Cow",
        "Question,A,B,C,Correct letter,Correct text\nWhich is a fish?,Cat,Cod,Cow,Ｂ,Cod",
        "Question,Type,A,B,C,Key\nWhich is a fish?,Open water,Cat,Cod,Cow,B",
        "```csv\nQuestion,A,B,C,Key\n\x1b[32mWhich\xa0is a fish?\x1b[0m,Cat,Cod,Cow,B\n```\n",
        "Question,A,B,C\nWhich is a fish?,Cat,Cod (correct),Cow",
        "Question,Options,Answer\nWhich is a fish?,Cat | Cod | Cow,Cod",
        "question,choices,answer\nWhich is a fish?,\"['Cat', 'Cod', 'Cow']\",B",
        "Question,A,A correct,B,B correct,C,C correct\nWhich is a fish?,Cat,0,Cod,1,Cow,0",
        "Question,Option 1,Correct,Option 2,Correct,Option 3,Correct\n"
        "Which is a fish?,Cat,,Cod,x,Cow,",
        "Question,Option,Is correct\nWhich is a fish?,Cat,no\n,Cod,yes\nWhich is a fish?,Cow,no",
        "| Question | A | B | C | Answer |\n|---|---|---|---|---|\n"
        "| Which is a fish? | Cat | Cod | Cow | B |",
    ],
)
def test_other_layouts(table):
    bank = read(table)
    assert (outline(bank), bank.problems) == (FISH, [])


def keys(*rows, header="Question,Option 1,Option 2,Option 3,Answer"):
    bank = read("\n".join([header, *(f"Q{n},{row}" for n, row in enumerate(rows))]))
    return [
        "draft"
        if q.status == "draft"
        else "".join("ABC"[i] for i, o in enumerate(q.options) if o.correct)
        for q in bank.questions
    ]


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        *[
            (key, "B")
            for key in ("b", "(B)", "B.", "B) y", "Option B", "option_2", "2", "2.0", "Y")
        ],
        *[(key, "AC") for key in ("AC", "Ac", '"A, C"', "a and c", '"1,3"', "1;3", "1.3", "x|z")],
        *[(key, "draft") for key in ("", "D", "4", "B) z", '"A, D"', "w")],
    ],
)
def test_ways_to_write_a_key(key, expected):
    assert keys(f"x,y,z,{key}") == [expected]


def test_the_kind_of_key_is_decided_for_the_whole_column():
    assert keys("3,1,2,1", "10,20,30,30") == ["B", "C"]
    assert keys("3,1,2,1", "x,y,z,3") == ["A", "C"]
    assert keys("C,Go,B,C", "x,y,z,A") == ["C", "A"]
    assert keys("C,Go,B,C", "Red,Blue,Tan,Tan") == ["A", "C"]
    assert keys("x,y,z,0", "x,y,z,2") == ["A", "C"]
    assert keys("x,y,z,0", "x,y,z,3", "x,y,z,1") == ["draft", "C", "A"]
    assert keys("Red,Blue,Tan,2", "Red,Blue,Tan,Tan", "Red,Blue,Tan,Red") == ["draft", "C", "A"]


def test_keys_given_as_text_may_hold_commas():
    assert keys('"Yes, now","Yes, later",No,"Yes, later, No"') == ["BC"]


def test_an_empty_slot_still_counts():
    assert keys("x,,z,3", "x,,z,2") == ["B", "draft"]


def test_doubtful_keys_name_their_cause():
    header = "Question,A,B,C,Answer\n"
    assert problems(read(header + "Q,3,1,2,1")) == [
        (2, "The key “1” could be an option's position or its text.")
    ]
    assert problems(read(header + "Q,x,y,z,E")) == [(2, "The key “E” does not name an option.")]
    assert problems(read(header + "Q,x,y,z,0")) == [
        (2, "The keys are numbers, and 0 was taken to mean the first option. Check one.")
    ]


def test_an_unquoted_separator_makes_a_draft():
    bank = read("Question,Answer,A,B\nQ,B,Paris, Texas,Rome")
    assert statuses(bank) == ["draft"]
    assert bank.problems[0].message.startswith("The row has more cells than the header.")


def test_udemy():
    bank = read(
        "Question,Question Type,Answer Option 1,Explanation 1,Answer Option 2,Explanation 2,"
        "Answer Option 3,Explanation 3,Correct Answers,Overall Explanation,Domain\n"
        "<p>Which <b>swim</b>?</p>,multi-select,Cat,It sinks.,Cod,,,,2,Fins help.,Sea\n"
    )
    [question] = bank.questions
    assert outline(bank) == [["Which **swim**?", "Cat", "*Cod"]]
    assert [option.rationale for option in question.options] == ["It sinks.", ""]
    assert (question.kind, question.explanation, question.domain) == (
        "multiple",
        "Fins help.",
        "Sea",
    )


def test_quizizz():
    header = ["Question Text", "Question Type", "Option 1", "Option 2", "Option 3"]
    rows = [
        [*header, "Correct Answer", "Time in seconds", "Image Link", "Answer explanation"],
        [
            "Its text\n(required)",
            "Type",
            "(required)",
            "(required)",
            "(optional)",
            "1-5",
            "(optional)",
        ],
        ["Which is a fish?", "Multiple Choice", "Cat", "Cod", "Cow", 2, 30, None, "Gills."],
        ["Do you like fish?", "Poll", "Yes", "No", None, None, 30],
    ]
    bank = read(workbook(Quiz=rows))
    assert (outline(bank), bank.questions[0].explanation) == (FISH, "Gills.")
    assert problems(bank) == [(4, "Skipped: examsim has no kind of question like “Poll”.")]


def test_kahoot_on_a_later_sheet():
    answers = [f"Answer {n} - max 75 characters" for n in (1, 2, 3)]
    header = [None, "Question - max 120 characters", *answers, "Time limit (sec) – 5, 10"]
    rows = [[None, "Quiz"], [], [*header, "Correct answer(s) - choose at least one"]]
    bank = read(workbook(Notes=[["Read me"]], Quiz=[*rows, [1, "1 + 1?", 2, 1, 3, 20, 1], [2]]))
    assert (outline(bank), bank.questions[0].line) == ([["1 + 1?", "*2", "1", "3"]], 4)
    assert problems(bank) == [
        (None, "Skipped: the sheet “Notes” has no header that names a question.")
    ]


def test_blackboard():
    bank = read(
        'MC\t"Cod" is a what?\tMammal\tincorrect\tFish\tCORRECT\t\t\n'
        "MA\tWhich swim?\tCod\tcorrect\tRock\tincorrect\n"
        "TF\tCats swim.\tfalse\n"
        "FIL\tHand in your map.\n"
        "MC\tWhich fly?\tBat\tcorrect\tCod\n"
    )
    assert outline(bank)[:3] == [
        ['"Cod" is a what?', "Mammal", "*Fish"],
        ["Which swim?", "*Cod", "Rock"],
        ["Cats swim.", "True", "*False"],
    ]
    assert bank.questions[1].kind == "multiple"
    assert problems(bank) == [
        (4, "Skipped: examsim has no kind of question like “file response”."),
        (5, "“Cod” is not followed by “correct” or “incorrect”."),
    ]


def test_right_and_wrong_answers_in_their_own_columns_are_mixed():
    rows = "".join(f"Q{n},Cod,Cat,Cow\n" for n in range(20))
    bank = read("Question,Correct answer,Wrong answer 1,Wrong answer 2\n" + rows)
    assert {tuple(sorted(options)) for _, *options in outline(bank)} == {("*Cod", "Cat", "Cow")}
    assert {row.index("*Cod") for row in outline(bank)} == {1, 2, 3}


def test_true_or_false_needs_no_options():
    assert outline(read("Statement,Answer\nCod swim.,TRUE\nCod fly.,F")) == [
        ["Cod swim.", "*True", "False"],
        ["Cod fly.", "True", "*False"],
    ]


def test_a_table_without_a_header_is_read_with_a_remark():
    bank = read("Which is a fish?,Cat,Cod,Cow,B\nWhich has horns?,Cat,Cod,Cow,C\n")
    assert outline(bank) == [*FISH, ["Which has horns?", "Cat", "Cod", "*Cow"]]
    assert [p.message[:25] for p in bank.problems] == ["No known header was found"]


def test_columns_and_rows_that_are_left_out_are_named():
    bank = read("Question,A,B,Answer,Mood\nPart one\nQ,x,y,A,calm")
    assert problems(bank) == [(2, "Skipped: “Part one” has no options to choose from.")]
    assert [unused.text for unused in bank.unused] == ["The column “Mood”"]


def test_a_workbook_of_something_else_is_refused():
    with pytest.raises(UnreadableFile, match="No header was found"):
        read(workbook(Sales=[["Month", "Total"], ["May", 3]]))


def test_a_header_with_no_question_column_is_refused():
    with pytest.raises(UnreadableFile, match="no column for the text of the questions"):
        read("Option 1,Option 2,Option 3,Option 4,Correct\nA cat,A cod,A cow,A dog,2\n")


def test_an_asterisk_beside_a_key_is_text():
    assert outline(read("Question,A,B,Key\nQ,*p,p,B\nR,int*,int,B")) == [
        ["Q", "*p", "*p"],
        ["R", "int*", "*int"],
    ]


def test_notes_become_the_explanation_with_a_remark():
    bank = read("Question,A,B,Key,Notes\nQ,x,y,A,Because.")
    assert bank.questions[0].explanation == "Because."
    assert problems(bank) == [
        (1, "The column “Notes” was read as the explanation, which students see.")
    ]


def test_a_workbook_may_have_cells_beyond_its_header():
    bank = read(workbook(Quiz=[["Key", "B", "A", "Question"], ["B", "y", "x", "Q", 1]]))
    assert (outline(bank), bank.problems) == ([["Q", "x", "*y"]], [])


LOOKS = [["Question", "A", "B", "C"], ["Fish?", "Cat", "Cod", "Cow"], ["Bird?", "Hen", "Ox", "Ant"]]
BOLD, YELLOW = {"font": Font(bold=True)}, {"fill": PatternFill("solid", fgColor="FFFF00")}


def styled_sheet(cells, look, rows=LOOKS):
    def adjust(book):
        for cell in cells.split():
            for name, value in look.items():
                setattr(book["Quiz"][cell], name, value)

    return read(workbook(adjust, Quiz=rows))


@pytest.mark.parametrize(("look", "name"), [(BOLD, "bold type"), (YELLOW, "a coloured background")])
def test_the_look_of_a_cell_gives_the_key(look, name):
    bank = styled_sheet("A1 B1 C1 D1 C2 B3", look)
    assert outline(bank) == [["Fish?", "Cat", "*Cod", "Cow"], ["Bird?", "*Hen", "Ox", "Ant"]]
    assert problems(bank) == [
        (1, f"No keys are written, so the options with {name} were read as correct. Check one.")
    ]


@pytest.mark.parametrize("cells", ["B2 B3", "A2 B2 C2 D2", "B2 D2 C3 D3"])
def test_a_coloured_column_or_row_or_majority_is_no_key(cells):
    assert statuses(styled_sheet(cells, YELLOW)) == ["draft", "draft"]


def test_written_keys_outrank_looks():
    rows = [[*row, key] for row, key in zip(LOOKS, ["Key", "B", "A"], strict=True)]
    bank = styled_sheet("B2 C3", BOLD, rows)
    assert outline(bank) == [["Fish?", "Cat", "*Cod", "Cow"], ["Bird?", "*Hen", "Ox", "Ant"]]


def test_places_in_a_workbook_are_rows():
    header, fish = ["Question", "A", "B", "Key", "Type"], ["Fish?", "Cat", "Cod", "B"]
    bank = read(workbook(Quiz=[header, fish, fish]))
    assert problems(bank) == [(3, "Skipped: it repeats the question in sheet “Quiz”, row 2.")]
    with pytest.raises(UnreadableFile, match=r"\)\. Sheet “Quiz”, row 2: Skipped"):
        read(workbook(Quiz=[header, [*fish, "Poll"]]))


@pytest.mark.parametrize("row", ["MC Fish? Cat incorrect Cod correct", "MC\tFish?\tCat\tCod"])
def test_a_damaged_blackboard_file_is_told_what_it_lacks(row):
    with pytest.raises(UnreadableFile, match="looks like a Blackboard upload"):
        read(row)


def test_a_program_is_not_a_table():
    with pytest.raises(UnreadableFile, match="read as Text"):
        read("x = [\n{ question: 'Fish?', options: ['Cat', 'Cod'], answer: 1 },\n{ a: 1 },\n]")


@pytest.mark.parametrize("name", ["", "quiz.tsv"])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Is it a fish?|MC|Cat|incorrect|Ox|incorrect|Cod|correct", "“MC” is in column B, not A"),
        ("1|MA|Fish?|Cod|correct|Eel|correct", "“MA” is in column B, not A"),
        ("correct|Cod|incorrect|Cat|Fish?|MC", "“MC” is in column F, not A"),
        ("MC|Fish?|incorrect|Cat|correct|Cod", "“incorrect” is in column C, not D"),
        ("TF|true|Cod swim.", "“true” is in column B, not C"),
    ],
)
def test_blackboard_columns_in_another_order_are_named(row, cause, name):
    with pytest.raises(UnreadableFile, match=f"Line 1: {cause}. Each row needs its type"):
        read(f"{row}\n{row}\n".replace("|", "\t"), name)


def test_under_a_header_blackboards_words_may_be_in_any_column():
    bank = read("Question\tType\tAnswer\nCod swim.\tTF\ttrue\nCats fly.\tTF\tfalse\n")
    assert outline(bank) == [["Cod swim.", "*True", "False"], ["Cats fly.", "True", "*False"]]


def test_blackboards_types_beside_options_and_a_key_are_an_ordinary_table():
    bank = read("1,MC,Which swims?,Cat,Cod,B\n2,TF,Cod swim.,True,False,A\n", "quiz.csv")
    assert outline(bank) == [["Which swims?", "Cat", "*Cod"], ["Cod swim.", "*True", "False"]]
