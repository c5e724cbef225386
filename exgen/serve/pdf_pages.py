"""The pages of a PDF as images, which every browser can show."""

import io
from contextlib import closing

_NARROWEST, _WIDEST = 200, 2600  # pixels: a thumbnail, and a page at about 300 dots to the inch


def page_sizes(pdf: bytes) -> list[tuple[float, float]]:
    from pypdfium2 import PdfDocument

    with closing(PdfDocument(pdf)) as document:
        return [document.get_page_size(index) for index in range(len(document))]


def page_image(pdf: bytes, index: int, width: int) -> bytes:
    """One page as a PNG, of as near this many pixels across as is sensible."""
    from pypdfium2 import PdfDocument

    with closing(PdfDocument(pdf)) as document, io.BytesIO() as file:
        page = document[index]
        page.render(scale=min(max(width, _NARROWEST), _WIDEST) / page.get_width()).to_pil().save(
            file, "png", compress_level=1
        )
        return file.getvalue()
