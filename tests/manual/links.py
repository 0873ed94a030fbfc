"""Every link between the project's pages leads to a file, and to a heading in it."""

import re

from tests.support.tools import ROOT, finish


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
prose = {page: re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.S) for page in pages}
links = [(page, link) for page in pages for link in re.findall(r"\]\((.*?)\)", prose[page])]
finish(
    len(links), [f"{page.name}: {link}" for page, link in links if not leads_somewhere(page, link)]
)
