"""Seeded bundles that look like real ones, and a few of awkward shapes."""

import random
from itertools import accumulate
from pathlib import Path

FOLDER_SIZE = 50
TYPES = ("Table", "Metric", "Policy", "Playbook", "Glossary Term", "Dashboard")
_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in ("a", "e", "i", "o", "u", "an", "er")]


class Writer:
    """Pages of about 3 KB. Words, tags and link targets are skewed, as they are in real text."""

    def __init__(self, pages: int, *, flat: bool, seed: int = 1) -> None:
        self._random = random.Random(seed)
        self._pages, self._flat = pages, flat
        self._words = [
            "".join(self._random.choices(_SYLLABLES, k=self._random.randint(1, 3)))
            for _ in range(8000)
        ]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def path(self, number: int) -> str:
        folder = "concepts" if self._flat else f"area-{number // FOLDER_SIZE:04}"
        return f"{folder}/page-{number:05}.md"

    def write(self, root: Path) -> None:
        pages = {self.path(number): self._page(number) for number in range(self._pages)}
        write_files(root, {"index.md": "# Benchmark\n\nA generated bundle.\n", **pages})

    def _text(self, words: int) -> str:
        return " ".join(self._random.choices(self._words, cum_weights=self._weights, k=words))

    def _target(self, number: int) -> str:
        """A relative path, so that every tool has the same links to resolve."""
        if self._random.random() < 0.7:
            other = (number + self._random.randint(-25, 25)) % self._pages
        else:
            other = int(self._pages * self._random.random() ** 3)
        return f"../{self.path(other)}"

    def _paragraph(self, number: int) -> str:
        link = f"[{self._text(2)}]({self._target(number)})"
        return f"{self._text(42).capitalize()} {link} {self._text(22)} **{self._text(2)}**.\n\n"

    def _page(self, number: int) -> str:
        chance = self._random.random
        tags = {self._words[int(150 * chance() ** 2)] for _ in range(3)}
        head = [
            f"type: {self._random.choice(TYPES)}",
            f"title: {self._text(3).capitalize()} {number}",
            f"description: {self._text(14).capitalize()}.",
            f"tags: [{', '.join(sorted(f'topic-{tag}' for tag in tags))}]",
            "generated: {by: writer/1, at: '2026-05-01T00:00:00Z'}",
            f"sources: [{{id: origin, resource: 'https://example.org/{number}', title: Origin}}]",
        ]
        if chance() < 0.2:
            head[-1] = f"sources: [{{id: origin, resource: {self._target(number)}}}]"
        if chance() < 0.4:
            head.append(
                f"verified: {{by: 'human:owner', at: '2026-0{4 + number % 5}-02T00:00:00Z'}}"
            )
        if chance() < 0.3:
            head.append(f"stale_after: '{2026 + number % 3}-0{1 + number % 9}-01T00:00:00Z'")
        if chance() < 0.06:
            head.append(f"status: {self._random.choice(('draft', 'deprecated'))}")
        rows = "".join(f"| `{self._text(1)}_id` | STRING | {self._text(6)} |\n" for _ in range(6))
        items = "".join(f"- {self._text(9)}\n" for _ in range(4))
        body = [
            self._paragraph(number),
            self._paragraph(number).rstrip() + "[^origin]\n\n",
            f"## Schema\n\n| Column | Type | Meaning |\n|---|---|---|\n{rows}\n",
            f"## {self._text(2).capitalize()}\n\n{self._paragraph(number)}{items}\n",
            self._paragraph(number),
            f"## Examples\n\n```sql\nSELECT {self._text(1)}, COUNT(*) AS n\n"
            f"FROM {self._text(1)}\nWHERE day >= '2026-01-01'\nGROUP BY 1\n```\n\n",
            self._paragraph(number),
            "[^origin]: Origin\n",
        ]
        return "---\n" + "\n".join(head) + "\n---\n\n" + "".join(body)


def write_files(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")


def _concept(body: str, head: str = "") -> str:
    return f"---\ntype: Note\n{head}---\n{body}\n"


def large_page(kilobytes: int) -> dict[str, str]:
    section = (
        "## Part {}\n\n" + "Some *plain* words, with `code` and a [link](a.md). " * 19 + "\n\n"
    )
    body = "".join(section.format(number) for number in range(kilobytes))
    return {"large.md": _concept(body), "a.md": _concept("Text.")}


def many_links(count: int) -> dict[str, str]:
    links = "".join(f"- [page {n}](p{n % 100}.md#part-{n})\n" for n in range(count))
    return {"links.md": _concept(links), **{f"p{n}.md": _concept("Text.") for n in range(100)}}


def many_backlinks(count: int) -> dict[str, str]:
    spokes = {f"p{n}.md": _concept("See [the hub](hub.md).") for n in range(count)}
    return {"hub.md": _concept("Text."), **spokes}


def source_chain(count: int) -> dict[str, str]:
    return {
        f"p{n}.md": _concept("Text.", f"stale_after: 2026-01-01\nsources: [p{(n + 1)}.md]\n")
        for n in range(count)
    }
