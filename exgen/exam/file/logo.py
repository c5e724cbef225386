"""The logo on the cover."""

from base64 import b64encode
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from exgen.errors import ExgenError

MAX_BYTES = 2_000_000
MAX_PIXELS = 25_000_000
_PRINTED = (720, 240)  # 300 dots to the inch at 60 by 20 mm


class Logo(NamedTuple):
    data: bytes  # a PNG
    width: int
    height: int
    digest: str  # of the user's file, since another version of Pillow may encode it differently
    name: str = "logo.png"

    @property
    def uri(self) -> str:
        return f"data:image/png;base64,{b64encode(self.data).decode()}"


def read_logo(path: Path) -> Logo:
    """Scaled down and without its metadata, since every paper holds a copy."""
    from PIL import Image, ImageOps

    too_large = ExgenError(f"'{path.name}' is over 2 MB or 25 megapixels", "Scale it down.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise too_large
        original = path.read_bytes()
        with Image.open(BytesIO(original), formats=("PNG", "JPEG")) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise too_large
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise ExgenError(f"'{path.name}' is not a readable PNG or JPEG image", "Save it as PNG.") from None
    image.thumbnail(_PRINTED)
    page = Image.new("RGB", image.size, "white")
    page.paste(image, mask=image)
    page.save(png := BytesIO(), "PNG")
    return Logo(png.getvalue(), *page.size, sha256(original).hexdigest())
