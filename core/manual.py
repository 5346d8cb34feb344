"""The manual's pages and sections, and a search through them."""

import posixpath
import re
from functools import cache
from typing import NamedTuple

from ..docs import FOLDER

CONTENTS = "README.md"
"""The page that lists all others."""

_HEADING = re.compile(r"^```.*?^```|^#+ ([^\n]*)", re.DOTALL | re.MULTILINE)
"""Code is matched too, so that a comment in it is not taken for a heading."""
_LINK = re.compile(r"!?\[([^\]]*)\]\(([^)]*)\)")


class ManualSection(NamedTuple):
    page: str
    page_title: str
    title: str
    text: str
    """Its words, without Markdown's marks."""

    @property
    def address(self) -> str:
        return f"{self.page}#{anchor(self.title)}"


def anchor(title: str) -> str:
    """Spell a heading as links name it."""
    return re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")


def read_page(page: str) -> str:
    return (FOLDER / page).read_text(encoding="utf-8")


@cache
def page_titles() -> dict[str, str]:
    """Give each page's title, in the order of the contents."""
    pages = [CONTENTS, *(address for _, address in _LINK.findall(read_page(CONTENTS)))]
    return {page: sections(page)[0].title for page in pages if is_page(page)}


def is_page(page: str) -> bool:
    return page.endswith(".md") and not page.startswith("..") and (FOLDER / page).is_file()


def follow(page: str, link: str) -> str:
    """Find the address that a link on `page` leads to."""
    return page + link if link.startswith("#") else posixpath.normpath(posixpath.join(page, "..", link))


@cache
def sections(page: str) -> list[ManualSection]:
    text = read_page(page)
    headings = [found for found in _HEADING.finditer(text) if found[1]]
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    return [
        ManualSection(page, _plain(headings[0][1]), _plain(heading[1]), _plain(text[heading.end() : end]))
        for heading, end in zip(headings, ends, strict=True)
    ]


def _plain(markdown: str) -> str:
    return " ".join(re.sub(r"\*\*|`+|\| | \||---", " ", _LINK.sub(r"\1", markdown)).split())


def search(query: str) -> list[ManualSection]:
    """Find the sections that hold every word. Titles count most, and pages for developers come last."""
    words = query.casefold().split()

    def rank(section: ManualSection) -> tuple[bool, int, int]:
        in_title = sum(word in section.title.casefold() for word in words)
        in_text = sum(section.text.casefold().count(word) for word in words)
        return section.page.startswith("developers/"), -in_title, -in_text

    every = (section for page in page_titles() if page != CONTENTS for section in sections(page))
    found = (each for each in every if all(word in f"{each.title} {each.text}".casefold() for word in words))
    return sorted(found, key=rank)
