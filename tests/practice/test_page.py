import pytest

from exgen.answers import make_plans
from exgen.export import Pool
from exgen.practice import practice_page
from exgen.question.load import load_question
from exgen.question.scenario import Options
from exgen.traps import pose
from exgen.variant.stream import Stream
from tests.export.samples import (
    GRADIENT,
    HOSTILE,
    MATRIX,
    choice,
    formula,
    hostile,
    limit,
    number,
    posed,
)
from tests.oracles.browser import LAPTOP, PHONE, chromium, opened, overflows, violations
from tests.render.sample_pages import FIGURE

NINES = "0." + "9" * 20
PARTS = (
    GRADIENT,
    MATRIX,
    number("0.4167", "0.41665", "0.41675", kind="exact"),
    limit("-inf"),
    number(NINES + "55", NINES + "54", NINES + "56"),
    choice("xyz", 1),
    choice("wxyz", 0, 3, many=True),
    formula(),
)


@pytest.fixture(scope="module")
def browser(program):
    with chromium(program) as browser:
        yield browser


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    content = practice_page("Week 3", [Pool("Q1", (posed(*PARTS),))])
    with opened(browser, tmp_path_factory.mktemp("practice") / "page.html", content) as page:
        yield page


def verdict(page, index, *typed):
    form = page.locator(".part").nth(index)
    for box, text in zip(form.get_by_role("textbox").all(), typed, strict=True):
        box.fill(text)
    form.get_by_role("textbox").last.press("Enter")
    return form.get_by_role("status").inner_text()


@pytest.mark.parametrize(
    ("index", "typed", "said"),
    [
        (
            0,
            ["-0.7551", "-0.7552", "-.755", " − 0.7551 ", "-7.551e-1", "-7.551 x 10^-1", "151/-200"],
            "Correct.",
        ),
        (0, ["-0.75521", "-0.7549", "0", "inf"], "Not quite."),
        (0, ["0.7551", "0.755"], "Not quite. That looks like a common mistake. You made sign."),
        (0, ["-0.37754"], "Not quite. That looks like a common mistake. You made input."),
        (
            0,
            ["", "x", "-0,7551", "1/0", "1/", "1/2/3", "1 1/2", "1e99999", "<b>"],
            "Type a number in each box",
        ),
        (2, ["5/12", "10/24", "0.4167", "0.41665", "0.41675"], "Correct."),
        (2, ["5/11", "0.42"], "Not quite."),
        (3, ["-inf", "−∞", "-Infinity"], "Correct."),
        (3, ["inf", "-1e9999", "0"], "Not quite."),
        (4, [NINES + "54"], "Correct."),
        (4, ["1", NINES + "57"], "Not quite."),
    ],
)
def test_a_typed_answer_is_marked(page, index, typed, said):
    for text in typed:
        assert verdict(page, index, text).split(", such as")[0].strip() == said, text


def test_a_matrix_shows_a_mistake_only_if_every_entry_fits_it(page):
    assert "Correct" in verdict(page, 1, "0", "1.26", "-2.51", "3")
    assert "You made transpose." in verdict(page, 1, "0", "-2.5", "1.25", "3")
    assert "3 of 4 entries" in verdict(page, 1, "0", "-2.5", "-2.5", "3")
    assert "row 1, column 2" in page.locator(".entries [aria-invalid=true]").get_attribute("aria-label")


def test_options_are_marked_and_explained(page):
    def tick(index, *letters):
        form = page.locator(".part").nth(index)
        for letter in letters:
            form.get_by_label(f"{letter}.").click()
        form.get_by_role("button", name="Check").click()
        return " ".join(form.get_by_role("status").inner_text().split())

    assert tick(5) == "Choose an option first."
    assert (tick(5, "A"), tick(5, "B")) == ("Not quite. A. Reason 0.", "Correct. B. Reason 1.")
    assert [tick(6, letter).split(".")[0] for letter in "ADB"] == ["Not quite", "Correct", "Not quite"]


def test_a_verdict_goes_when_the_answer_changes(page):
    verdict(page, 0, "-0.7551")
    page.keyboard.type("9")
    assert not page.locator(".verdict").first.inner_text()


def test_the_keyboard_alone_answers_reveals_and_draws_new_numbers(browser, tmp_path):
    variants = [posed(number(n, steps=("First", "Second")), statement=f"Take {n} apples.") for n in "343"]
    with opened(browser, tmp_path / "page.html", practice_page("T", [Pool("Q", tuple(variants))])) as page:

        def press(*keys):
            for key in keys:
                page.keyboard.press(key)
            return page.inner_text("main")

        shown = press("Tab", "3", "Enter")
        assert "Correct." in shown and "Set 1 of 2" in shown and "First" not in shown
        shown = press("Tab", "Tab", "Enter")
        assert "First" in shown and "Second" not in shown
        assert "Result" not in press("Enter") and "It holds." in press("Enter")
        press("Tab", "Enter")
        page.get_by_text("Take 4 apples.").wait_for()
        shown = press("Tab", "3", "Enter")
        assert "Not quite." in shown and "First" not in shown and "Set 2 of 2" in shown


def test_decimal_commas_are_read(browser, tmp_path):
    with opened(
        browser, tmp_path / "page.html", practice_page("T", [Pool("Q", (posed(GRADIENT),))], True)
    ) as page:
        assert "Correct" in verdict(page, 0, "-0,7551") and page.locator("mn").first.text_content() == "1,5"


def test_text_stays_text(browser, tmp_path):
    text = HOSTILE + "</script><!-- <img src=x onerror=alert(1)>"
    with opened(browser, tmp_path / "page.html", practice_page(text, [Pool(text, (hostile(text),))])) as page:
        assert text in page.title() and page.inner_text("h2") == text and text in verdict(page, 0, "2")
        assert page.locator("script").count() == 2 and not page.locator("img, b").count()


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "light"), (LAPTOP, "dark")])
def test_the_page_is_accessible_and_fits(browser, tmp_path, viewport, scheme):
    worked = pose(Stream(make_plans(load_question("backprop-linear-layer"), Options()), 0)[0])
    pools = [
        Pool("Kinds", (posed(*PARTS, closing=(FIGURE,)),)),
        Pool("Layer", (worked,)),
        Pool("", (hostile(),)),
    ]
    with opened(
        browser, tmp_path / "page.html", practice_page("T", pools), viewport, color_scheme=scheme
    ) as page:
        verdict(page, 0, "-0.7551")
        verdict(page, 1, "0", "1", "2", "3")
        page.evaluate("document.querySelectorAll('.all').forEach(button => button.click())")
        page.screenshot(path=tmp_path / "page.png", full_page=True)
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)")[0]
        assert not violations(page) and not overflows(page)
