"""The ids in the source and those in the words file are the same."""

import re
from pathlib import Path

import pytest

from exgen.question import conventions
from exgen.words import BUILT_IN_WORDS, load_words
from tests.words.pseudo import write_words

ROOT = Path(__file__).parents[2]
FILES = [*ROOT.glob("exgen/**/*.py"), *ROOT.glob("templates/layouts/*.j*")]
SOURCE = "\n".join(path.read_text(encoding="utf-8") for path in FILES)
IDS = {re.sub(r"\.(one|other)$", "", id) for id in BUILT_IN_WORDS}
TABLES = {id.partition(".")[0] for id in IDS if "." in id}
# These have no id in the source: a convention is found by its name, and a word inside maths by its text.
CONVENTIONS = {
    f"conventions.{name}.{option}"
    for name, options in conventions.catalogue().items()
    for option in options
    if name != "decimal"
}
IN_MATHS = {id for id in IDS if id.startswith("maths.")}
ONLY_FOR_USERS_LAYOUTS = {"date", "duration"}


def quoted_names():
    return set(re.findall(r"""(?<=["'])[a-z_0-9.]+(?=["'])""", SOURCE))


def test_every_id_in_the_source_is_in_the_file():
    ids = {name for name in quoted_names() if re.fullmatch(rf"({'|'.join(TABLES)})\.[\w.]+", name)}
    fixed_words = re.findall(r"""\bw\.word\(["'](\w+)|\bwords\[["'](\w+)""", SOURCE)
    used = {id for id in ids if not id.endswith(".toml")} | {"".join(found) for found in fixed_words}
    assert not (used | CONVENTIONS) - IDS


def test_every_id_in_the_file_is_used():
    as_attributes = re.findall(r"w\.words\.(\w+)", SOURCE)
    in_templates = re.findall(r"\{@(\w+)\}", " ".join(BUILT_IN_WORDS.values()))
    assert (
        not IDS
        - ONLY_FOR_USERS_LAYOUTS
        - {*quoted_names(), *as_attributes, *in_templates, *CONVENTIONS, *IN_MATHS}
    )


@pytest.mark.parametrize("id", [id for id in BUILT_IN_WORDS if id.endswith(".one")])
def test_a_singular_has_a_plural(id):
    assert id.removesuffix("one") + "other" in BUILT_IN_WORDS


def test_the_built_in_templates_keep_the_rules_for_a_users(tmp_path):
    assert dict(load_words(write_words(tmp_path, BUILT_IN_WORDS))) == dict(BUILT_IN_WORDS)


def test_a_copy_of_the_built_in_file_changes_no_sentence():
    assert not load_words(ROOT / "templates/layouts").changed_sentences
