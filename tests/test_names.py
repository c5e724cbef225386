"""A type's name means one thing, wherever a reader meets it."""

import ast
from collections import defaultdict
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "exgen"


def public_types(text):
    """Classes and type aliases, which alone have names in CapWords."""
    for statement in ast.parse(text).body:
        match statement:
            case ast.ClassDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                if name[0].isupper() and not name.isupper():
                    yield name


def test_classes_and_aliases_count_but_constants_and_private_names_do_not():
    text = "class Row: ...\nRows = list[Row]\nclass _Row: ...\nMOST_ROWS = 3\nT = TypeVar('T')"
    assert list(public_types(text)) == ["Row", "Rows"]


def test_no_two_modules_define_a_type_of_the_same_name():
    homes = defaultdict(list)
    for path in sorted(SOURCE.rglob("*.py")):
        for name in public_types(path.read_text(encoding="utf-8")):
            homes[name].append(path.relative_to(SOURCE).as_posix())
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
