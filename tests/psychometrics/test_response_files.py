import io

import openpyxl
import pytest

from examsim.psychometrics.response_files import Results, read_key, read_responses
from questions.formats import UnreadableFile, limits
from tests.questions.formats.samples import workbook

QUESTIONS = ["q1", "q2"]


@pytest.mark.parametrize(
    "data",
    [
        "student,q1,q2\nZoë,B,AC\ns2,,-\ns3,A,\n".encode(),
        "student;q1;q2\r\nZoë;b;A, C\r\n;;\r\ns2;;–\r\ns3; a \r\n".encode("cp1252"),
        "Name\tQ2\tQ1\nZoë\tCA\t(B)\ns2\t'-\t\ns3\t\tＡ\n".encode("utf-16"),
        'Mock 1\n\n,Pupil,Question 1,02\n,Zoë,B.,"c and a"\n,s2,,-\n,s3,A,\n'.encode("utf-8-sig"),
        "sep=;\nq1;q2;id\nB;A+C;Zoë\nq1;q2;id\n;-;s2\nA;;s3".encode(),
    ],
)
def test_responses_read_alike_however_they_were_saved(data):
    results = read_responses(data, QUESTIONS)

    assert results.students == ["Zoë", "s2", "s3"]
    assert results.responses == [["B", "AC"], ["", None], ["A", ""]]


@pytest.mark.parametrize(
    "data",
    [
        b"question,key\nq1,T\nq2,AC\n",
        b"Key to mock 1\n\nCorrect answer;Topic;Item\nTRUE;x;q1\n\nc, a;y;q2\n",
    ],
)
def test_keys_read_alike_however_they_were_saved(data):
    assert read_key(data) == {"q1": "T", "q2": "AC"}


def test_one_workbook_can_hold_both():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in [["question", "key"], [1, "B"], [2, "A"]], [["id", 1, 2], [1001, "b", None]]:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)

    key = read_key(file.getvalue())

    assert key == {"1": "B", "2": "A"}
    assert read_responses(file.getvalue(), key) == Results(["1001"], [["B", ""]], [])


def test_whatever_is_left_out_or_assumed_is_noted():
    data = b"name,q1,q2,q3,Total\nKEY,A,B,C,3\nx,A,B,C,3\nx,B,B,C,2\n,A,A,A,1\ny,,,,0\n"

    assert read_responses(data, QUESTIONS) == Results(
        ["x (row 3)", "x (row 4)", "row 5", "y"],
        [["A", "B"], ["B", "B"], ["A", "A"], ["", ""]],
        [
            "Columns left out, since the key does not have them: q3, Total.",
            "Rows left out, since they hold a key: 2.",
            "Rows with no answers, whose empty cells count as wrong: 6.",
            "Names on several rows, each counted as a student: x.",
        ],
    )


def test_a_cohort_may_have_more_cells_than_a_question_file(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PARTS", 4000)
    rows = [f'"{number}\n{"x" * 1000}",A,B\n' for number in range(1500)]
    data = "".join(["student,q1,q2\n", *rows]).encode()

    assert read_responses(data, QUESTIONS).responses == [["A", "B"]] * 1500
    with pytest.raises(UnreadableFile, match="Row 3002, column 3"):
        read_responses(data + b"last,A,?\n", QUESTIONS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No row has the key's questions as headings: q1, q2."),
        ("student,q1,q2\n", "There are no students below the headings in row 1."),
        ("student,q1\ns1,A\n", "Row 1: The key has questions with no column here: q2."),
        ("student,q1,q2,Q1\ns1,A,B,C\n", "Row 1, column 4: “q1” is also column 2."),
        ("student,q1,q2\ns1,A,A,C\n", "Row 2, column 4: “C” has no heading."),
        ("student,q1,q2,\ns1,A,A,C\n", "Row 2, column 4: “C” has no heading."),
        ("student,q1,q2\n\ns1,A,N/A\n", "Row 3, column 3: “N/A” is not an answer to “q2”."),
        ("student,q1,q2\ns1,blank,B\n", "Row 2, column 2: “blank” is not an answer to “q1”."),
        ("student,q1,q2\ns1,1,0\n", "Row 2, column 2: “1” is not an answer to “q1”."),
    ],
)
def test_faulty_responses_are_refused_with_the_place(text, message):
    with pytest.raises(UnreadableFile) as error:
        read_responses(text.encode(), QUESTIONS)

    assert str(error.value).startswith(message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("q1,A\n", "No row has the headings “question” and “key”."),
        ("question,key\n", "There are no questions below the headings."),
        ("question,key\nq1,\n", "Row 2, column 2: There is no key for “q1”."),
        ("question,key\nq1,-\n", "Row 2, column 2: “-” is not a key for “q1”."),
        ("question,key\nq1,A or B\n", "Row 2, column 2: “A or B” is not a key for “q1”."),
        ("question,key\n,A\n", "Row 2, column 1: The question has no name."),
        ("question,key\nq1,A\nQ1,B\n", "Row 3, column 1: “Q1” is also in row 2."),
        ("question,key\nq1,A,C\n", "Row 2, column 3: “C” has no heading."),
    ],
)
def test_a_faulty_key_is_refused_with_the_place(text, message):
    with pytest.raises(UnreadableFile) as error:
        read_key(text.encode())

    assert str(error.value).startswith(message)


def test_a_fault_in_a_workbook_of_several_sheets_names_its_sheet():
    data = workbook(
        Key=[["question", "key"], ["Q1", "A"], ["Q1", "B"]],
        Class=[["student", "Q1", "Q2"], ["s1", "A"], ["s2", "what?"]],
    )
    with pytest.raises(UnreadableFile, match="Sheet “Key”: Row 3, column 1"):
        read_key(data)
    with pytest.raises(UnreadableFile, match="Sheet “Class”: Row 3, column 2"):
        read_responses(data, ["Q1", "Q2"])
