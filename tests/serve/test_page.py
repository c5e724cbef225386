"""The three flows, in Chromium, against a real `exgen serve`."""

import json
import tomllib
import zipfile

import pytest

from tests.oracles.browser import LAPTOP, chromium, overflows, violations
from tests.serve.running import serving
from tests.serve.samples import EXAM, ROSTER, SQUARE

PATIENCE = 60_000  # milliseconds


@pytest.fixture(scope="module")
def browser(program):
    with chromium(program) as browser:
        yield browser


@pytest.fixture(scope="module")
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    return expect


@pytest.fixture
def page(browser, folder):
    """It must ask nothing of any other server, and raise no error or dialogue."""
    with serving(folder) as url:
        page, faults, origin = browser.new_page(viewport=LAPTOP), [], url.partition("?")[0]
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith((origin, "data:", "blob:")) or faults.append(r.url))
        page.goto(url)
        yield page
        page.close()
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_browse(page, expect, folder):
    sheet = page.frame_locator("#browse iframe")
    expect(sheet.locator(".answer")).to_contain_text("30")
    page.keyboard.press("/")
    page.keyboard.insert_text("LOGISTIC-STEP")
    expect(page.locator("#count")).to_have_text("1 question")
    page.keyboard.press("ArrowDown")
    expect(sheet.locator("h1")).to_contain_text("logistic")
    for change in (
        button(page, "New numbers").click,
        lambda: page.get_by_role("combobox", name="Cell").select_option("confident-wrong"),
    ):
        before = sheet.locator("main").text_content()
        change()
        expect(sheet.locator("main")).not_to_have_text(before)
    page.get_by_role("combobox", name="Form").select_option("choice")
    expect(sheet.locator(".options").first).to_be_visible()
    assert not overflows(page)
    assert not violations(page)

    button(page, "Add to quiz.toml").click()
    expect(page.locator("#toast")).to_contain_text("Added")
    page.get_by_role("searchbox").fill("")
    page.get_by_label("Topic").select_option(label="This folder")
    expect(page.locator("#cards button")).to_have_text(["A squaresquare.toml · medium"])
    page.get_by_role("link", name="Compose").click()
    button(page, "Save").click()
    expect(page.locator("#exam-bar .state")).to_have_text("Saved")
    added = '\n[[question]]\nuse = "logistic-step"\ncell = "confident-wrong"\nform = "choice"\n'
    assert (folder / "quiz.toml").read_text() == EXAM + added

    page.get_by_role("link", name="Browse").click()
    button(page, "Edit a copy").click()
    page.get_by_label("File name").fill("square")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("already a file")
    page.get_by_label("File name").fill("mine")
    page.keyboard.press("Enter")
    expect(page.get_by_role("textbox", name="Question file")).to_be_visible()
    expect(page.get_by_label("Question file")).to_have_value((folder / "mine.toml").read_text())
    assert (folder / "square.toml").read_text() == SQUARE


def test_compose(page, expect, folder, tmp_path):
    page.get_by_role("link", name="Compose").click()
    rows = page.locator(".question")
    expect(page.get_by_alt_text("Page 1 of the paper")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator("#sample")).to_be_visible()
    button(page, "Move down: A square").press("Enter")
    expect(rows.last).to_contain_text("A square")
    expect(button(page, "Move up: A square")).to_be_focused()
    page.get_by_label("Question to add").select_option("mse-batch")
    button(page, "Add").click()
    expect(rows).to_have_count(3)
    rows.first.get_by_title("Remove").click()
    expect(rows).to_have_count(2)
    button(page, "Undo").click()
    expect(rows).to_have_count(3)
    rows.last.get_by_title("Remove").dblclick()
    expect(rows).to_have_count(2)
    rows.first.get_by_role("textbox").fill("5.5")
    page.keyboard.press("Tab")
    expect(page.locator("#total")).to_have_text("7.5 points")
    assert not violations(page)

    button(page, "Conventions").click()
    page.locator("#conventions").get_by_label("squared error").select_option("half-sum")
    button(page, "Cover").click()
    page.get_by_role("textbox", name="Course").fill('<b>ML</b> & "more"')
    button(page, "Build").click()
    page.get_by_label("Roster file").set_input_files(
        {"name": "class.csv", "mimeType": "text/csv", "buffer": ROSTER.encode()}
    )
    expect(page.locator("#students")).to_contain_text("2 students")
    button(page, "Save and build").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.locator("#report")).to_contain_text("Built 2 papers worth 7.5 points in output/quiz")
    expect(page.locator("#sample")).to_be_visible()
    archives = {}
    for side in ("student", "staff"):
        with page.expect_download() as download:
            page.get_by_role("link", name=f"Download {side} files").click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
        with zipfile.ZipFile(tmp_path / f"quiz-{side}.zip") as archive:
            archives[side] = {name: archive.read(name) for name in archive.namelist()}
    assert [content[:4] for content in archives["student"].values()] == [b"%PDF"] * 3
    assert not set(archives["student"].values()) & set(archives["staff"].values())
    papers = json.loads(archives["staff"]["exam.json"])["papers"]
    assert [paper["student_id"] for paper in papers] == ["101", "102"]
    assert float(papers[0]["questions"][1]["answers"][0]["value"]) == 30

    saved = (folder / "quiz.toml").read_text()
    assert saved.endswith('# A warm-up.\n[[question]]\nuse = "square.toml"\npoints = 2  # generous\n')
    assert saved.count("#") == EXAM.count("#")
    assert tomllib.loads(saved) == {
        "title": "Quiz",
        "course": '<b>ML</b> & "more"',
        "roster": "class.csv",
        "conventions": {"squared_error": "half-sum"},
        "question": [{"use": "squared-error", "points": 5.5}, {"use": "square.toml", "points": 2}],
    }


def test_write(page, expect, folder):
    page.get_by_role("link", name="Write").click()
    editor, path = page.get_by_label("Question file"), folder / "square.toml"
    sheet = page.frame_locator("#write iframe")
    answer = sheet.locator(".answer")
    expect(answer).to_contain_text("30")
    editor.fill(SQUARE.replace("w = 2", "w = 3"))
    expect(answer).to_contain_text("48")

    editor.fill(SQUARE.replace("w*x", "w*q"))
    expect(page.locator("#question-trouble")).to_contain_text("Line 8")
    expect(page.locator(".copy .faulty")).to_have_text('L = "(w*q - 1)^2"')
    expect(answer).to_contain_text("48")
    assert not violations(page)

    markup = "<img src=x onerror=alert(1)>"
    editor.fill(marked := SQUARE.replace("A square", markup))
    expect(sheet.locator("h1")).to_have_text(markup)
    expect(page.locator("#question-trouble")).to_be_empty()
    editor.press("Control+s")
    expect(page.locator("#question-bar .state")).to_have_text("Saved")
    assert path.read_text() == marked
    expect(page.locator("#cards button").first).to_contain_text(markup)

    path.write_text(SQUARE.replace("w = 2", "w = 4"))
    expect(answer).to_contain_text("66")
    button(page, "Check").click()
    expect(page.locator("#verdict")).to_contain_text("No faults")
    editor.fill(mine := f'{SQUARE}[[check]]\nholds = "L < 0"\n')
    button(page, "Check").click()
    expect(page.locator("#verdict .bad")).to_contain_text("L < 0")

    path.write_text(theirs := f"# theirs\n{SQUARE}")
    button(page, "Save").click()
    expect(page.locator("#toast")).to_contain_text("Not saved")
    button(page, "Save mine as a copy").click()
    page.keyboard.press("Enter")
    expect(page.get_by_label("Open question")).to_have_value("square-2.toml")
    assert (path.read_text(), (folder / "square-2.toml").read_text()) == (theirs, mine)


def test_a_first_exam_with_sections(page, expect, folder):
    (folder / "quiz.toml").unlink()
    page.reload()
    button(page, "Add to a new exam").click()
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Added to midterm.toml")
    page.get_by_role("link", name="Compose").click()
    for count in (1, 2):
        button(page, "New section").click()
        expect(page.locator(".section")).to_have_count(count)
    expect(page.locator("#exam-trouble")).to_contain_text("has no questions")
    button(page, "Move down: A square").click()
    expect(page.locator(".section + .question")).to_have_count(1)
    button(page, "Move up: section 2").click()
    expect(page.get_by_label("Title of section 1")).to_have_value("Part 2")
    button(page, "Remove: section 1").click()
    expect(page.locator("#total")).to_have_text("1 point")
    page.get_by_label("Title of section 1").fill("Warm-up")
    expect(page.locator("#exam-bar .state")).to_have_text("Unsaved changes")
    page.keyboard.press("Control+s")
    expect(page.locator("#exam-bar .state")).to_have_text("Saved")
    assert (folder / "midterm.toml").read_text() == (
        'title = "Midterm"\n\n[[section]]\ntitle = "Warm-up"\n\n[[section.question]]\nuse = "square.toml"\n'
    )
    button(page, "File").click()
    page.get_by_label("Exam file").fill("[[question]]\nuse = square.toml\n")
    expect(page.locator("#exam-trouble")).to_contain_text("Line 2")
    expect(button(page, "Build")).to_be_disabled()
