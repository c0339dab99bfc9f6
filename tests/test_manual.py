"""The manual's links lead somewhere, and its pages can all be found from the README."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
DOCS = sorted(ROOT.glob("docs/**/*.md"))


def prose(page):
    """A page without its fenced code, where a comment would look like a heading."""
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def links(page):
    """The address as written, the file and the anchor of each relative link or picture."""
    text = re.sub(r"`[^`]*`", "", prose(page))
    for match in re.finditer(r'\]\(([^)\s]+)|(?:src|href)="([^"]+)"', text):
        written = match[1] or match[2]
        address = urlsplit(written)
        if not address.scheme and not address.netloc:
            file = (page.parent / unquote(address.path)).resolve() if address.path else page
            yield written, file, unquote(address.fragment)


def anchors(page):
    """As GitHub makes them, with a number after a heading that has been used before."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    titles = (re.sub(r"\]\(.*?\)", "", heading).strip().lower() for heading in headings)
    counts = Counter(re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles)
    return {f"{name}-{repeat}" if repeat else name for name, count in counts.items() for repeat in range(count)}


def broken_links(page):
    return [
        written
        for written, file, anchor in links(page)
        if not file.exists() or (anchor and file.suffix == ".md" and anchor not in anchors(file))
    ]


@pytest.mark.parametrize(
    "page", [README, ROOT / "CHANGELOG.md", *DOCS], ids=lambda page: page.relative_to(ROOT).as_posix()
)
def test_every_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_every_page_can_be_reached_from_the_readme():
    reached, waiting = set(), [README]
    while waiting:
        page = waiting.pop()
        if page not in reached:
            reached.add(page)
            if page.suffix == ".md" and page.is_file():
                waiting += [file for _, file, _ in links(page)]
    assert {*DOCS, *ROOT.glob("docs/*.ipynb")} - reached == set()


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# What `run.py` does\n## Twice\n## Twice\n```python\n# Comment\nsteps[0](x)\n```\n"
        "[a](#what-runpy-does) [b](page.md#twice-1) [c](https://example.org/#c) `[d](code.md)`\n"
        '[e](gone.md) [over two\nlines](#comment) <img src="gone.png">\n',
        encoding="utf-8",
    )
    assert broken_links(page) == ["gone.md", "#comment", "gone.png"]
