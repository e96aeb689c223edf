"""Building HTML and XML as trees, so that a user's text can never become markup."""

from xml.etree.ElementTree import Element, SubElement

from rport.check.report.wording import printable


def add(parent: Element, tag: str, text: str = "", /, **attributes: object) -> Element:
    """Add a child. An attribute's trailing underscore is dropped, as in ``class_``."""
    written = {name.rstrip("_"): printable(str(value)) for name, value in attributes.items()}
    child = SubElement(parent, tag, written)
    child.text = printable(text)
    return child
