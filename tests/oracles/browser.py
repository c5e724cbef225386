"""Chromium, axe-core and MathJax, which are independent of exgen's writers. Without them a test is skipped."""

import json
import subprocess
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
PHONE, LAPTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}


def package(name):
    if not (folder := TESTS / "node_modules" / name).exists():
        pytest.skip(f"{name} is not installed: npm install --no-package-lock --prefix tests")
    return folder


@contextmanager
def chromium(program):
    if not find_spec("playwright"):
        pytest.skip("playwright is not installed: pip install '.[test]'")
    from playwright.sync_api import sync_playwright

    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@contextmanager
def opened(browser, path, content, viewport=LAPTOP, **options):
    """A page that must load nothing but itself, and raise no error or dialogue."""
    path.write_bytes(content)
    page, faults = browser.new_page(viewport=viewport, offline=True, **options), []
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request",
        lambda r: r.url == path.as_uri() or r.url.startswith(("data:", "blob:")) or faults.append(r.url),
    )
    try:
        page.goto(path.as_uri())
        page.wait_for_selector("#needs-script", state="detached")
        yield page
    finally:
        page.close()
    assert not faults


def violations(page):
    page.evaluate((package("axe-core") / "axe.min.js").read_text("utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then(result => result.violations)")
    return [(violation["id"], violation["nodes"][0]["html"][:200]) for violation in found]


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


def mathjax_faults(program, formulas):
    package("mathjax-full")
    command = [program("node"), TESTS / "oracles" / "mathjax.cjs"]
    run = subprocess.run(command, input=json.dumps(formulas), capture_output=True, text=True, check=True)
    return json.loads(run.stdout)
