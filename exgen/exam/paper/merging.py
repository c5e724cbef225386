"""One PDF for the printer out of many."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pikepdf import Page, Pdf

_OPEN_AT_ONCE = 100
Cut = Callable[["Pdf"], Sequence["Page | None"]]


def whole(pdf: "Pdf") -> Sequence["Page | None"]:
    return list(pdf.pages)


def duplex(pdf: "Pdf") -> Sequence["Page | None"]:
    """With a blank back where needed, so that the next paper starts on a front side."""
    return [*pdf.pages, *[None] * (len(pdf.pages) % 2)]


def front_matter(pdf: "Pdf") -> Sequence["Page | None"]:
    """A key's marking sheet: its first page, and any more that are numbered ii, iii, …"""
    return [pdf.pages[0], *takewhile(lambda page: page.label.isalpha(), pdf.pages[1:])]


def merge(files: Sequence[Path], target: Path, title: str, cut: Cut = whole) -> None:
    import pikepdf

    with ExitStack() as stack:
        if len(files) > _OPEN_AT_ONCE:
            folder = Path(stack.enter_context(TemporaryDirectory(dir=target.parent)))
            batches = {
                folder / f"{at}.pdf": files[at : at + _OPEN_AT_ONCE]
                for at in range(0, len(files), _OPEN_AT_ONCE)
            }
            for path, batch in batches.items():
                merge(batch, path, title, cut)
            files, cut = list(batches), whole
        merged = stack.enter_context(pikepdf.new())
        pages = merged.Root.Pages.Kids
        for file in files:
            for page in cut(stack.enter_context(pikepdf.open(file))):
                if page is None:
                    copy: pikepdf.Object = merged.make_indirect(
                        pikepdf.Dictionary(
                            Type=pikepdf.Name.Page, MediaBox=list(pages[-1].MediaBox), Resources={}
                        )
                    )
                else:
                    if "/StructParents" in page.obj:
                        del page.obj.StructParents  # the tags stay behind
                    copy = merged.copy_foreign(page.obj)
                # Appending to `merged.pages` would take time in proportion to their number.
                copy.Parent = merged.Root.Pages
                pages.append(copy)
        merged.Root.Pages.Count = len(pages)
        merged.docinfo["/Title"] = title
        merged.save(target, deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none)
