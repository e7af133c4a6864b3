"""Files as other programs save them: each gives the clean file's result, or an error that names the cause."""

import gzip
import json
import zipfile

import pytest

from rankpress.content import board_folder

RUNS = "model\ttest\toutput\nm\tt\tZürich\n"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("r.tsv.gz", gzip.compress(RUNS.encode())),
        ("r.txt", RUNS.replace("\n", "\r\n").encode("utf-16")),
        ("r.jsonl", '\ufeff{"model": "m", "test": "t", "output": "Zürich"}\r\n'.encode("utf-16-be")),
        ("r.json.GZ", gzip.compress('[{"model": "m", "test": "t", "output": "Zürich"}]'.encode())),
    ],
    ids=range(4),
)
def test_gzip_and_utf16(board, name, data):
    assert board({f"runs/{name}": data}).runs["m"].load()[0].output == "Zürich"


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("r.tsv.gz", gzip.compress(RUNS.encode())[:-9], "cut off"),
        (
            "r.parquet",
            "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
            "Git LFS pointer",
        ),
        ("r.tsv", 'model\ttest\toutput\na\tt\t"So\nb\tt\tx\nc\tt\t5"\n', "one row of 3 lines"),
        ("r.yml.gz", gzip.compress(b" " * 50_000_001, 1), "limit of 50 MB"),
    ],
    ids=range(4),
)
def test_the_cause_is_named(board, name, data, words):
    [problem] = board({f"runs/{name}": data}).problems
    assert words in problem.what


def test_a_quoted_cell_may_hold_code_with_tabs(board):
    content = board({"runs/r.tsv": 'model\ttest\toutput\nm\tt\t"if x:\n\t\tpass"\n'})
    assert content.runs["m"].load()[0].output == "if x:\n\t\tpass"


def test_a_file_that_github_refuses_is_named(board, monkeypatch):
    monkeypatch.setattr(board_folder, "GITHUB_MAX_BYTES", 20)
    [note] = board({"runs/r.tsv": RUNS}).notes
    assert (note.place.file.endswith("r.tsv"), "GitHub refuses" in note.what) == (True, True)


def workbook(path, value, number_format="General"):
    """A sheet with the columns id and expected, and one test."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def cell(name, value):
        if isinstance(value, str):
            return f'<c r="{name}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{name}" s="1"><v>{value}</v></c>'

    def link(kind, target):
        relation = f'<Relationship Id="r" Type="{relations}/{kind}" Target="{target}"/>'
        return f"<Relationships>{relation}</Relationships>"

    parts = {
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/s.xml"),
        "xl/workbook.xml": f'<workbook {main} xmlns:r="{relations}"><sheets>'
        '<sheet name="S" sheetId="1" r:id="r"/></sheets></workbook>',
        "xl/styles.xml": f'<styleSheet {main}><numFmts><numFmt numFmtId="164" formatCode="{number_format}"/>'
        '</numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>',
        "xl/worksheets/s.xml": f'<worksheet {main}><sheetData><row r="1">{cell("A1", "id")}'
        f'{cell("B1", "expected")}</row><row r="2">{cell("A2", "x")}{cell("B2", value)}</row>'
        "</sheetData></worksheet>",
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path.read_bytes()


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.25, "0%", "25%"),
        (0.07, "0.0\\ %", "7.0%"),
        (-3.1, "#,##0.00;[Red]-0.00", "-3.10"),
        (7, "000", "007"),
        (1 / 3, "# ?/?", "1/3"),
        (-2.75, "# ??/??", "-2 3/4"),
        (43894, "yyyy-mm-dd h:mm:ss", "2020-03-04"),
    ],
)
def test_a_reference_in_xlsx_is_what_its_cell_shows(board, tmp_path, value, number_format, text):
    content = board({"tests/x.xlsx": workbook(tmp_path / "x", value, number_format)})
    assert (content.problems, content.tests.valid["x"].expected) == ([], (text,))


@pytest.mark.parametrize(
    ("value", "number_format", "texts"),
    [
        (43894, "[$-409]mmmm\\ d,\\ yyyy;@", ("March 4, 2020", "2020-03-04")),
        (43894, "dd.mm.yy", ("04.03.20", "2020-03-04")),
        (9.5 / 24, "h:mm", ("9:30", "09:30")),
        (0.75, "h:mm AM/PM", ("6:00 PM", "18:00")),
        (0.75, "hh:mm", ("18:00",)),
    ],
)
def test_a_date_in_xlsx_is_right_as_shown_and_in_iso_form(board, tmp_path, value, number_format, texts):
    content = board({"tests/x.xlsx": workbook(tmp_path / "x", value, number_format)})
    assert (content.problems, content.tests.valid["x"].expected) == ([], texts)


@pytest.mark.parametrize(
    ("value", "words"), [(3.14159, "shows 3.14 but holds 3.14159"), ("x" * 32_767, "cut off")], ids=range(2)
)
def test_an_xlsx_cell_that_is_not_all_there(board, tmp_path, value, words):
    [problem] = board({"tests/x.xlsx": workbook(tmp_path / "x", value, "0.00")}).problems
    assert (problem.place.line, words in problem.what) == (2, True)


@pytest.mark.parametrize("column", ["Private test", "Confidential", "heldOut", "Do not publish", "Public?"])
def test_a_column_that_may_mark_private_tests_must_be_named(board, column):
    tests = {"tests/t.csv": f"id,{column}\nt,yes\n"}
    [problem] = board(tests).problems
    assert "must not be published" in problem.what
    assert board(tests | {"board.yml": "title: B\ncolumns: {tests: {private: none}}"}).problems == []


def test_other_columns_do_not_look_private(board):
    assert (
        board({"tests/t.csv": "id,publisher,hidden_tests,internal_id,secretary\nt,a,b,c,d\n"}).problems == []
    )


def test_only_true_or_false_says_anything_about_privacy(board):
    rows = [{"id": "null", "private": None}, {"id": "blank", "private": " "}, {"id": "no", "private": False}]
    content = board({"tests/t.csv": "id,private\nempty,\nyes,TRUE\n", "tests/u.json": json.dumps(rows)})
    assert [name for name, test in content.tests.valid.items() if test.private] == ["yes"]
    assert content.tests.released == {"no"}


def test_a_prompt_may_be_messages_and_a_reference_an_object(board):
    test = """
    - id: t
      prompt: [{role: system, content: Be brief.}, {role: user, content: Add.}]
      expected: {name: add, arguments: {n: 2.50, s: "2", on: true, none: null}}
    """
    [test] = board({"tests/t.csv": "id\n", "tests/t.yml": test}).tests.valid.values()
    assert (test.prompt, len(json.loads(test.messages))) == ("system: Be brief.\n\nuser: Add.", 2)
    assert test.expected == ('{"name": "add", "arguments": {"n": 2.50, "s": "2", "on": true, "none": null}}',)


def test_a_column_named_straight_under_columns_is_told_its_place(board):
    [problem] = board({"board.yml": "title: B\ncolumns:\n  finish_reason: none"}).problems
    assert (problem.place.line, problem.fix) == (3, "Write: columns: {runs: {finish_reason: none}}")
