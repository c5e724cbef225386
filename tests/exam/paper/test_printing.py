import io
import json
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import openpyxl
import pikepdf
import pytest
import zxingcpp
from PIL import Image

import exgen
from exgen.exam.paper import merging
from exgen.render import WRITERS

LINE = '[[question]]\nuse = "line.toml"\n'
EXAMPLES = Path(__file__).parents[3] / "examples"


def answers(givens):
    w, x, b = (Decimal(givens[name]) for name in "wxb")
    return w * x + b, (w * x + b) ** 2


def everything_in(path, pages):
    """For a PDF: its text, and every string and metadata stream, which includes alt text."""
    if path.suffix != ".pdf":
        return path.read_bytes().decode(errors="replace")
    with pikepdf.open(path) as pdf:
        found = [pdf.Root.Metadata.read_bytes().decode()] if "/Metadata" in pdf.Root else []
        for item in pdf.objects:
            if isinstance(item, pikepdf.Dictionary):
                found += [str(value) for value in item.values() if isinstance(value, pikepdf.String)]
    return "\n".join([*found, *pages(path)])


def test_nothing_for_students_holds_an_answer_or_the_seed(course, pages):
    formats = [*WRITERS, "moodle", "canvas", "practice"]
    report = course.build(LINE, roster=course.roster("Ann Lee,007", "Bo Chan,008"), formats=formats)
    seed = json.loads((report.record / "record.json").read_text())["seed"]
    values = [f"{value.normalize():f}" for (givens,) in course.givens().values() for value in answers(givens)]
    secrets = [value for value in values if "." in value] + [seed, "bias is left out"]
    student = "\n".join(everything_in(path, pages) for path in (course.out / "student").rglob("*"))
    staff = "\n".join(everything_in(path, pages) for path in (course.out / "staff/keys").glob("*.pdf"))
    assert len(seed) == 32 and "w equals" in student
    assert [secret for secret in secrets if secret in student] == []
    assert [secret for secret in secrets if secret not in staff] == [seed]


@pytest.mark.parametrize(("size", "points"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_every_page_has_its_number_and_code_and_a_qr_that_scans(course, pages, program, size, points):
    Image.new("RGB", (300, 100), "navy").save(course.folder / "crest.jpg")
    text = f'title = "hw_1 & 50%"\npaper = "{size}"\nlogo = "crest.jpg"\nseed = 1\n{LINE}space = 15'
    (paper,) = course.build(text, roster=course.roster("Ann Lee,007"), formats=["pdf"]).papers
    path = course.out / "student/007-Ann-Lee.pdf"
    texts = pages(path)
    assert len(texts) == 3 and re.search(r"Question +1 +Total\s+Points +3 +3", texts[0])
    assert "[2 points]" in texts[1] and "[1 point]" in texts[2]
    for number, page in enumerate(texts, 1):
        assert all(words in page for words in (f"Page {number} of 3", paper.code, "Ann Lee", "hw_1 & 50%"))
        scan = subprocess.check_output(
            [program("pdftoppm"), "-r", "150", "-f", str(number), "-singlefile", path]
        )
        image = Image.open(io.BytesIO(scan))
        assert [code.text for code in zxingcpp.read_barcodes(image.rotate(2, fillcolor="white"))] == [
            paper.code
        ]
        assert any(blue > 100 > red for _, (red, _, blue) in image.getcolors(10**6)) == (number == 1)
    with pikepdf.open(path) as pdf:
        assert tuple(round(side) for side in pdf.pages[0].MediaBox)[2:] == points
        assert pdf.Root.MarkInfo.Marked and "/StructTreeRoot" in pdf.Root


def boxes(path):
    """The page and corner of each stroke as thick as an answer box's."""
    found = []
    with pikepdf.open(path) as pdf:
        for number, page in enumerate(pdf.pages):
            for operands, operator in pikepdf.parse_content_stream(page, "cm w"):
                if str(operator) == "cm":
                    corner = tuple(round(float(value), 1) for value in operands[4:])
                elif operands[0] == Decimal("0.7"):
                    found.append((number, corner))
    return found


@pytest.mark.parametrize("layout", ["exam", "worksheet"])
def test_versions_of_different_lengths_have_the_same_pages_and_boxes(course, pages, layout):
    line = (course.folder / "line.toml").read_text()
    story = "A long story.\\n\\n" * 70
    course.write("line.toml", f'{line}\n[settings.short]\n[settings.long]\ntext = "{story}The end."')
    text = (
        f'seed = 1\nlayout = "{layout}"\n{LINE}space = 0\n[[question]]\nuse = "cases.toml"\nform = "choice"'
    )
    course.build(text, versions=2, formats=["pdf"])
    paths = [*sorted(course.out.glob("student/version*")), course.out / "staff/gradescope-template.pdf"]
    assert len({len(pages(path)) for path in paths}) == 1
    assert sorted("".join(pages(path)).count("A long story") for path in paths) == [0, 0, 70]
    assert len(boxes(paths[0])) == 3 and boxes(paths[0]) == boxes(paths[1]) == boxes(paths[2])
    assert ("Question 1" in pages(paths[0])[0]) == (layout == "worksheet")


def test_merged_papers_each_start_on_a_front_side(tmp_path, monkeypatch):
    monkeypatch.setattr(merging, "_OPEN_AT_ONCE", 2)
    for width, count in ((100, 3), (200, 4), (300, 5)):
        with pikepdf.new() as pdf:
            for _ in range(count):
                pdf.add_blank_page(page_size=(width, 50))
            pdf.save(tmp_path / f"{width}.pdf")
    merging.merge(sorted(tmp_path.iterdir()), tmp_path / "all.pdf", "All", merging.duplex)
    with pikepdf.open(tmp_path / "all.pdf") as pdf:
        assert [int(page.MediaBox[2]) for page in pdf.pages] == [100] * 4 + [200] * 4 + [300] * 6
        assert not pdf.check_pdf_syntax()


def test_staff_get_marks_ranges_mistakes_and_a_table(course, pages):
    report = course.build(roster=course.roster("=1+1,007", "Bo Chan,1e5"), formats=["pdf"])
    (givens,) = course.givens()["007"]
    z, square = answers(givens)
    sheets = pages(course.out / "staff/marking-sheets.pdf")
    assert [paper.code in sheet for paper, sheet in zip(report.papers, sheets, strict=True)] == [True, True]
    assert f"If they wrote {z - int(givens['b']):.2f}: 1 of 2 points. The bias is left out." in sheets[0]
    assert f"{z:.2f}" in sheets[0] and "Accept" in sheets[0]
    worked = "".join(pages(course.out / "staff/keys/007-1-1.pdf")[1:])
    returned = "".join(pages(course.out / "staff/solutions/007-1-1.pdf"))
    assert (worked.count("[2 points]"), returned.count("[2 points]")) == (2, 1)  # the part's, and its step's
    assert f"{square:.4f}" in returned and "If they wrote" not in returned
    assert re.search(
        rf"007 =1\+1 +{report.papers[0].code} +{z:.2f} +{square:.4f}",
        pages(course.out / "staff/answers.pdf")[0],
    )
    rows = list(openpyxl.load_workbook(course.out / "staff/answers.xlsx").active.iter_rows(min_row=2))
    assert [cell.value for cell in rows[0]] == [
        report.papers[0].code,
        "=1+1",
        "007",
        None,
        float(z),
        float(square),
    ]
    assert {cell.data_type for row in rows for cell in row[:3]} == {"s"}


def test_a_crowded_marking_sheet_keeps_to_a_page_and_loses_no_mistake(course, pages):
    line = (course.folder / "line.toml").read_text()
    slips = (
        f'[mistakes.m{n}]\nsays = "Slip number {n}."\nchange = {{ z = "w*x + {n}*b" }}\n' for n in range(2, 9)
    )
    course.write("line.toml", line + "".join(slips))
    course.build(f'seed = 1\npaper = "letter"\n{LINE * 8}', formats=["pdf"])
    sheet, *rest = pages(course.out / "staff/keys/version-001.pdf")
    assert "8b" in sheet and "More in the key" in sheet and "Question 1" in rest[0]
    assert "".join([sheet, *rest]).count("If they wrote") == 8 * 2 * 8


def test_names_print_as_typed_or_give_way_to_the_id(course, pages):
    names = ["Zoë #[Müller] $x$ \\ <b>", "Иван Петров", "Wolfe" * 16, "No \U0010fffd font"]
    roster = course.roster(*(f"{name},0{number}" for number, name in enumerate(names)))
    report = course.build(roster=roster, formats=["pdf"])
    covers = [pages(course.out / f"student/{paper.stem}.pdf")[0] for paper in report.papers]
    assert [name in cover for name, cover in zip(names, covers, strict=True)] == [True, True, True, False]
    assert covers[3].count("03") >= 2 and "font" not in covers[3]
    (note,) = report.notes
    assert f"(03), code {report.papers[3].code}" in note and "Иван" not in note


@pytest.mark.parametrize("layout", ["exam", "worksheet", "problems"])
def test_latex_compiles_to_the_same_pages(course, pages, program, layout):
    text = f'seed = 1\ntitle = "hw_1 & 50%"\nlayout = "{layout}"\n{LINE}form = ["choice", "open"]\n{LINE}space = 12'
    (paper,) = course.build(text, roster=course.roster("Zoë O'Neill,007"), formats=["tex", "pdf"]).papers
    source = course.out / f"student/{paper.stem}.tex"
    others = [course.out / f"staff/keys/{paper.stem}.tex", course.out / "staff/answers.tex"]
    for path in (*others * (layout == "exam"), source, source):
        command = [
            program("pdflatex"),
            "-interaction=nonstopmode",
            "-no-shell-escape",
            "-jobname=job",
            path.name,
        ]
        run = subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0 and "Overfull" not in run.stdout, run.stdout[-2000:]
    count = len(pages(source.with_suffix(".pdf")))
    texts = pages(source.with_name("job.pdf"))
    assert len(texts) == count and f"Page {count} of {count}" in texts[-1] and paper.code in texts[-1]


def test_layouts_and_words_can_be_replaced(course):
    (folder := course.folder / "mine").mkdir()
    (folder / "words.toml").write_text('question = "Aufgabe"\npoints = "Punkte"')
    (folder / "answers.md.j2").write_text("<< tables | length >> table")
    course.build(f"conventions = {{ decimal = 'comma' }}\n{LINE}points = 2.5", layouts=folder)
    files = course.files()
    assert b"Aufgabe 1: A line (2,5 Punkte)" in files["student/version-001.md"]
    assert files["staff/answers.md"] == b"1 table\n"


def test_an_export_has_the_numbers_on_paper_and_prints_no_paper(course):
    course.build(versions=3, formats=["moodle"])
    files = course.files()
    assert all(name.startswith("staff/") and "keys" not in name for name in files)
    (xml,) = (content.decode() for name, content in files.items() if name.endswith(".xml"))
    course.build(versions=3)
    assert all(f"{answers(givens)[0]:.2f}" in xml for (givens,) in course.givens().values())


def test_the_example_builds_from_the_command_line(tmp_path):
    for name in ("midterm.toml", "roster.csv"):
        (tmp_path / name).write_bytes((EXAMPLES / name).read_bytes())
    with (tmp_path / "roster.csv").open("a") as roster:
        roster.write("Points Possible,\n")

    def exgen(*arguments):
        command = [sys.executable, "-m", "exgen", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    run = exgen("build", "midterm.toml", "--roster", "roster.csv", "--format", "md")
    assert run.returncode == 0, run.stderr
    assert "Skipped row 10" in run.stdout and "Built 8 papers" in run.stdout
    first = json.loads((tmp_path / "output/midterm/staff/exam.json").read_bytes())["papers"][0]
    assert first["student_id"] == "00731204"
    assert "Zoë Müller" in exgen("key", "midterm.toml", first["code"]).stdout
    assert exgen("key", "midterm.toml", "nonsense").returncode == 2


def test_a_large_class_is_merged_in_volumes(course, monkeypatch):
    monkeypatch.setattr("exgen.exam.build.stages.VOLUME", 2)
    report = exgen.build(course.exam, versions=3, out=course.out, workers=1)
    pages = {}
    for path in report.files:
        if path.name.startswith(("all-papers", "marking-sheets")):
            with pikepdf.open(path) as pdf:
                pages[path.stem] = len(pdf.pages)
    assert pages["all-papers-1"] == 2 * pages["all-papers-2"]
    assert (pages["marking-sheets-1"], pages["marking-sheets-2"]) == (2, 1)


def marking_sheet(course, exam):
    course.build(f"seed = 1\n{exam}")
    return (course.out / "staff/keys/version-001.md").read_text(encoding="utf-8").partition("## Question")[0]


def test_mistakes_with_one_answer_share_a_row_and_the_lesser_credit(course):
    twin = '[mistakes.twin]\nsays = "The line goes through 0."\nchange = { z = "x*w" }\ncredit = 0.25\n'
    course.write("line.toml", (course.folder / "line.toml").read_text() + twin)
    (row,) = [line for line in marking_sheet(course, LINE + "parts = [1]").splitlines() if "If they" in line]
    assert "**0.5 of 2 points.** The bias is left out. Or: The line goes through 0." in row


@pytest.mark.parametrize(
    ("form", "rule"),
    [
        ("gaps", "Give 1.5 for each gap that is right"),
        ("error", "Give 1.5 for finding the mistake and 1.5 for correcting the result."),
        ("select-all", "for each right tick and take"),
    ],
)
def test_the_sheet_says_how_a_compound_part_shares_its_points(course, form, rule):
    assert rule in marking_sheet(course, f'{LINE}parts = [2]\npoints = 3\nform = "{form}"')


def test_an_export_says_which_texts_it_leaves_out(course):
    notes = course.build(f'instructions = "Use base 2."\n{LINE}', formats=["moodle"]).notes
    assert any("Paste the exam's instructions" in note for note in notes)


def test_a_preview_is_the_same_whatever_was_previewed_before(course):
    for exam in (LINE + 'form = "choice"', LINE + "set = { b = 7 }", LINE + 'form = "gaps"', LINE):
        course.write("quiz.toml", f"seed = 1\n{exam}")
        preview = exgen.preview(course.exam, format="md")
    assert "b = 7" not in preview.paper.decode()
    script = "import exgen, sys; sys.stdout.buffer.write(exgen.preview('quiz.toml', format='md').paper)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=course.folder) == preview.paper
