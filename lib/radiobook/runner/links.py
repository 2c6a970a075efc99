"""Links from a chapter's prose to other chapters and the glossary, for the site and the course."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from radiobook.chapters import all_chapters
from radiobook.paths import CONTENT

GLOSSARY = CONTENT / "book" / "reference" / "glossary.md"
# How the prose refers to chapters, besides "previous chapter" and "next chapter".
NAMES = {
    r"foundation chapters?": "foundations/01",
    r"chapter on (?:validation|how noise becomes a perfect model)": "foundations/02",
    r"survival chapter": "zhang2014/03",
    r"chapter on segmentation": "qian2016/01",
    r"chapters? on morphology": "qian2016/02",
    r"chapter on the signature": "he2020/02",
    r"chapter on other readings": "verdict/04",
}
# These have an everyday sense too, so they are linked only where the prose stresses them.
EVERYDAY = {"Background", "Baseline", "Coverage", "Fitness", "Fraction", "Holds", "Power"}
# Headings, tables' rules, code, formulas and links are left alone.
_PROTECTED = re.compile(
    r"(?ms)(^#[^\n]*|```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$|\[[^]]*\]\([^)]*\))"
)

Address = Callable[[str], str | None]


@cache
def glossary() -> dict[str, str]:
    """Each term with its definition."""
    return dict(re.findall(r"(?m)^(\S.*)\n: (.*)$", GLOSSARY.read_text(encoding="utf-8")))


def slug(term: str) -> str:
    return "term-" + "-".join(re.findall(r"[a-z0-9]+", term.lower().replace("²", "2")))


def term_pattern(term: str) -> str:
    """A term as prose writes it: in the plural too, over a line break, or by its abbreviation."""
    forms = []
    for name in filter(None, re.split(r" \(|\)", term)):
        first = f"[{name[0]}{name[0].lower()}]" if name[1:2].islower() else re.escape(name[0])
        forms.append(first + r"\s+".join(map(re.escape, name[1:].split(" "))))
    return rf"(?<![\w-])(?:{'|'.join(forms)})s?(?![\w-])"


def add_links(cells: Sequence[Any], name: str, chapter: Address, term: Address) -> None:
    """Link the Markdown of the chapter `name`. An address of None leaves the words as they are."""
    names = [source.name for source in all_chapters()]
    around = [None, *names, None][names.index(name) :][:3]
    targets = {r"(?:previous|last) chapter": around[0], r"next chapter": around[2]}
    for words, start in NAMES.items():
        targets[words] = next((other for other in names if other.startswith(start)), None)
    wanted: list[tuple[str, str | None, bool]] = [
        (r"\b" + words.replace(" ", r"\s+") + r"\b", chapter(other), False)
        for words, other in targets.items()
        if other and other != name
    ]
    # One search for every term at once is slow, so it has only those that occur and lead somewhere.
    text = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown").lower()
    wanted += [
        (r"(?<=\*)" * (one in EVERYDAY) + term_pattern(one), address, True)
        for one in sorted(glossary(), key=len, reverse=True)
        if (address := term(one)) and _may_occur(one, text)
    ]
    pattern = re.compile("|".join(f"({words})" for words, _, _ in wanted))
    linked: set[int] = set()

    def link(match: re.Match[str]) -> str:
        at = (match.lastindex or 1) - 1
        _, address, once = wanted[at]
        if not address or (once and at in linked):
            return match[0]
        linked.add(at)
        return f"[{match[0]}]({address})"

    for cell in cells:
        if cell["cell_type"] == "markdown":
            parts = _PROTECTED.split("".join(cell["source"]))
            parts[::2] = [pattern.sub(link, part) for part in parts[::2]]
            cell["source"] = "".join(parts)


def _may_occur(term: str, lower_case: str) -> bool:
    names = filter(None, re.split(r" \(|\)", term.lower()))
    return any(all(word in lower_case for word in name.split()) for name in names)


@cache
def terms_taught() -> dict[str, str]:
    """The first chapter that prints each term in bold, which is where the book explains it."""
    texts = {c.name: c.script.read_text("utf-8").replace("\n# ", " ") for c in all_chapters()}
    bold = {name: " | ".join(re.findall(r"\*\*(.+?)\*\*", text)) for name, text in texts.items()}
    taught = {}
    for one in glossary():
        term = one.removesuffix(" protocol")
        likely = (name for name in bold if _may_occur(term, bold[name].lower()))
        if first := next((n for n in likely if re.search(term_pattern(term), bold[n])), None):
            taught[term] = first
    return taught
