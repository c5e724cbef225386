"""An editable install finds every folder, so only this notices one that a wheel would leave out."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
FOLDERS = {path.parent.relative_to(ROOT) for path in (ROOT / "exgen").rglob("*.py")}


def test_the_listed_packages_are_those_of_the_tree():
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    in_tree = {".".join(folder.parts) for folder in FOLDERS}
    assert set(setuptools["packages"]) == in_tree | set(setuptools["package-dir"])


def test_every_package_has_an_init_file():
    # The check of the import layers passes over a folder that has none.
    assert [folder for folder in FOLDERS if not (ROOT / folder / "__init__.py").exists()] == []
