"""A plot's SVG, made fit to stand inside a page."""

from lxml import etree

_SVG = "{http://www.w3.org/2000/svg}"
_NOT_ATTRIBUTES = {"white-space"}


def inline_svg(svg: bytes, label: str) -> str:
    """A strict content security policy forbids `style`, but allows the same as attributes."""
    root = etree.fromstring(svg, etree.XMLParser(remove_blank_text=True, remove_comments=True))
    etree.strip_elements(root, f"{_SVG}metadata", f"{_SVG}style", f"{_SVG}title")
    for element in root.iter():
        for declaration in filter(str.strip, element.attrib.pop("style", "").split(";")):
            name, value = (part.strip() for part in declaration.split(":", 1))
            if name not in _NOT_ATTRIBUTES:
                element.set(name, value)
        if element.tag == f"{_SVG}g":  # Every plot numbers its groups alike, and ids must differ.
            element.attrib.pop("id", None)
    root.attrib.update({"role": "img", "aria-label": label, "stroke-linejoin": "round"})
    for side in ("width", "height"):  # Type of 8 points is for paper; a screen needs more.
        root.set(side, f"{float(root.get(side).removesuffix('pt')) * 1.65:.0f}")
    return str(etree.tostring(root, encoding="unicode"))
