"""Building XML, so that no text can break out of its element."""

from lxml import etree

XmlElement = etree._Element


def add(parent: XmlElement, path: str, text: str | None = None, /, **attributes: str) -> XmlElement:
    """Append nested elements, as in "material/mattext". The innermost gets the text and attributes."""
    *outer, tag = path.split("/")
    for name in outer:
        parent = etree.SubElement(parent, name)
    element = etree.SubElement(parent, tag, attributes)
    element.text = text
    return element


def add_text(parent: XmlElement, text: str) -> None:
    """Moodle's <text>. Outside CDATA, its reader drops a space that stands between two escaped characters."""
    etree.SubElement(parent, "text").text = etree.CDATA(text)


def serialised(root: XmlElement) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"
