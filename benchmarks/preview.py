"""Times a question's and an exam's preview after an edit, against `import sympy`. Run: python benchmarks/preview.py

Every edit changes the loss, so none is answered from a cache of earlier ones.
With Chromium and Playwright installed, it also times a keystroke to the painted page.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median, quantiles
from urllib.request import ProxyHandler, Request, build_opener

from timing import EXGEN, timed

from exgen.files import TEMPLATES
from exgen.question.load import shipped

KEYSTROKE = """async (text) => {
  const area = document.querySelector("#write textarea");
  const page = document.querySelector("#write iframe").contentDocument;
  const changed = new Promise((resolve) => new MutationObserver(resolve).observe(page.body, { childList: true }));
  const start = performance.now();
  area.value = text;
  area.dispatchEvent(new Event("input"));
  await changed;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""
EXAMPLES = Path(__file__).parent.parent / "examples"
EXAM = (EXAMPLES / "final.toml").read_text("utf-8")
STARTER = (TEMPLATES / "starter.toml").read_text("utf-8")


def edited(step: int) -> str:
    """A new loss, so the derivative, the numbers and the page are all new."""
    return STARTER.replace('"(y - y_hat)^2"', f'"{step + 2}*(y - y_hat)^2"')


def round_trip(url: str, text: str, route: str = "show", **fields: str) -> float:
    body = json.dumps({"text": text, **(fields or {"use": "draft.toml"})}).encode()
    start = time.perf_counter()
    with build_opener(ProxyHandler({})).open(Request(url.replace("/?", f"/api/{route}?"), body)) as response:
        if trouble := json.load(response).get("trouble"):
            raise SystemExit(trouble)
    return 1000 * (time.perf_counter() - start)


def keystrokes(url: str) -> list[float]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{url}#write")
        page.frame_locator("#write iframe").locator(".answer").first.wait_for()
        return [page.evaluate(KEYSTROKE, edited(step)) for step in range(30, 50)]


def report(what: str, times: list[float]) -> None:
    print(f"{what:58} median {median(times):5.0f} ms   9 in 10 within {quantiles(times, n=10)[-1]:5.0f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLES, folder, ignore=shutil.ignore_patterns("*.record"), dirs_exist_ok=True)
        Path(folder, "draft.toml").write_text(STARTER, "utf-8")
        with subprocess.Popen([EXGEN, "serve", folder], stdout=subprocess.PIPE, text=True) as server:
            try:
                url = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
                round_trip(url, STARTER)  # waits for the warm-up
                report("The starter's loss edited: request", [round_trip(url, edited(n)) for n in range(20)])
                if find_spec("playwright") and shutil.which("chromium"):
                    report("The starter's loss edited: keystroke to painted page", keystrokes(url))
                texts = [path.read_text("utf-8") for path in shipped("questions").values()]
                report(
                    f"Each of the bank's {len(texts)} questions, first seen: request",
                    [round_trip(url, t) for t in texts],
                )
                exams = [EXAM.replace('title = "', f'title = "{step} ', 1) for step in range(11)]
                times = [round_trip(url, text, "pages", name="final.toml") for text in exams]
                report("final.toml's title edited: request for paper and key", times[1:])
            finally:
                server.terminate()
    print(f"{'import sympy':58} median {1000 * timed([sys.executable, '-c', 'import sympy']).wall:5.0f} ms")


if __name__ == "__main__":
    main()
