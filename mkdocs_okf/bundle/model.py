"""The immutable model of a bundle's documents and the links between them.

The classes that every file has go without slots, which make a pickle slow to write and to load.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from mkdocs_okf.bundle.actors import HUMAN, is_well_formed
from mkdocs_okf.bundle.columns import TableColumns
from mkdocs_okf.bundle.findings import Finding
from mkdocs_okf.bundle.frontmatter.wikilinks import WIKILINK
from mkdocs_okf.bundle.frontmatter.yaml_tree import Value
from mkdocs_okf.bundle.paths import parent, without_suffix
from mkdocs_okf.bundle.status import DEPRECATED, DRAFT, STABLE
from mkdocs_okf.bundle.timestamps import Timestamp
from mkdocs_okf.markdown.syntax import Syntax

CONVENTIONAL_HEADINGS = frozenset({"schema", "examples", "computation", "citations"})


class Kind(Enum):
    CONCEPT = auto()
    PAGE = auto()
    """A Markdown file without a `type`."""
    ORDINARY = auto()
    """A page of an overlay that has no trust key. It is neither judged nor checked."""
    INDEX = auto()
    LOG = auto()


class Fault(Enum):
    METADATA = auto()
    """The frontmatter is unreadable, and the body is intact."""
    FILE = auto()
    """Nothing of the file is usable."""


class Role(Enum):
    """Where a reference stands. A path field's value is its key."""

    LINK = "link"
    WIKILINK = "wikilink"
    EMBED = "embed"
    CITATION = "citation"
    RESOURCE = "resource"
    SOURCE = "sources"
    COMPUTATION = "computation"
    EXECUTOR = "executor"
    ATTESTER = "attester"
    SUCCESSOR = "superseded_by"
    DEPENDENCY = "depends_on"
    RELATION = "related"
    PREDECESSOR = "supersedes"

    @property
    def in_body(self) -> bool:
        return self is Role.LINK or self in BY_NAME


BY_NAME = (Role.WIKILINK, Role.EMBED, Role.CITATION)
"""The roles in which a page is found as a wikilink finds it."""


class Reference(NamedTuple):
    """A link target or path field, as it was written."""

    text: str
    role: Role
    line: int

    @property
    def wiki_name(self) -> str | None:
        """What it names, with any `#heading`, if it is a wikilink in a body or in frontmatter."""
        if self.role is Role.LINK or self.role in BY_NAME:
            return None if self.role is Role.LINK else self.text
        return found["name"].strip() if (found := WIKILINK.fullmatch(self.text)) else None

    @property
    def label(self) -> str:
        """What to show if it leads to no page."""
        found = WIKILINK.fullmatch(self.text)
        return found["label"] or found["name"] if found else self.text


class Span(NamedTuple):
    """Where a body makes a reference, as offsets into its UTF-8 bytes."""

    start: int
    end: int
    label_end: int
    """Where a link's text ends."""
    alt: str | None
    """An image's text. None for a link."""


class TargetKind(Enum):
    DOCUMENT = auto()
    FOLDER = auto()
    ASSET = auto()
    EXTERNAL = auto()
    ORIGINAL = auto()
    """An address on the website that the linking page is a copy from."""
    HOST = auto()
    """A file of the site that the bundle is mounted in, by its path in docs_dir."""
    PROSE = auto()
    """A path field that describes something rather than naming a file."""
    MISSING = auto()


class Target(NamedTuple):
    """What a reference leads to. `path` starts at the root, or is the URL of something external."""

    kind: TargetKind
    path: str
    fragment: str = ""
    loose: bool = False
    """Found only by a fallback."""
    lacks_section: bool = False
    """The page has no anchor for `fragment`."""


class Link(NamedTuple):
    reference: Reference
    target: Target


@dataclass(frozen=True, slots=True)
class Verification:
    by: str
    at: Timestamp
    digest: str | None
    sources: str | None = None
    """The marks of what the page relied on directly, and `upstream` those of all further up."""
    upstream: str | None = None
    signature: str | None = None
    stale_after: datetime | None = None
    """The page's, when it was signed."""
    via: str | None = None
    """The address of the pull request or the issue in which it was given."""

    @property
    def version(self) -> str:
        """What its digest starts with, such as `v3:`. Empty if it has none."""
        return (self.digest or "")[:3].lower()

    @property
    def is_human(self) -> bool:
        return self.by.startswith(HUMAN)

    @property
    def has_known_actor(self) -> bool:
        """Whether `by` says what kind of actor it is, as a bare name doesn't."""
        return is_well_formed(self.by)

    @property
    def key(self) -> tuple[str, datetime | None]:
        """What tells it from others in any version of the file."""
        return self.by, self.at.instant


@dataclass(frozen=True, slots=True)
class Dispute:
    """Someone's word that a page is wrong. Its texts are untrusted, and may be empty."""

    by: str | None
    at: Timestamp | None
    reason: str
    quote: str
    line: int

    @property
    def gist(self) -> tuple[str | None, str | None, str]:
        """What tells it from others in any version of the file."""
        return self.by, self.at.text if self.at else None, self.reason

    @property
    def is_by_person(self) -> bool:
        """Unless it names a program, a process or a team."""
        return not self.by or self.by.startswith(HUMAN) or not is_well_formed(self.by)


@dataclass(frozen=True, slots=True)
class UsageWindow:
    start: Timestamp | None
    end: Timestamp | None


@dataclass(frozen=True, slots=True)
class Source:
    resource: Reference
    id: str | None
    title: str | None
    author: str | None
    usage_count: str | None
    usage_window: UsageWindow | None
    last_modified: Timestamp | None


@dataclass(frozen=True, slots=True)
class Relation:
    """A link in frontmatter, named by its key."""

    key: str
    reference: Reference


@dataclass(frozen=True, slots=True)
class Rejection:
    """An entry of `not`: a definition that the concept is not."""

    term: str
    why: str | None
    instead: str | None


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A part of a produced page that a person and the page's source have both changed."""

    part: str
    source: str
    """The source's version, as Markdown. It is empty if the source has none."""
    row: str | None
    """The name in the first cell of its row, if the part is a cell."""
    was: str
    """The hash of the source's version that the person started from."""
    line: int


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: str
    required: bool


@dataclass(frozen=True, slots=True)
class Contract:
    runtime: str | None
    parameters: tuple[Parameter, ...]
    computation: Reference | None
    executor: Reference | None
    receipt: tuple[str, ...]
    attester: Reference | None


@dataclass(frozen=True, slots=True)
class Computation:
    code: str
    language: str
    file: str | None = None
    is_guessed: bool = False
    """It is an indented block, or a file that only a fallback finds."""


@dataclass(frozen=True)
class Metadata:
    """Typed frontmatter. A file that is no concept has only the fields down to `extra`."""

    title: str | None = None
    description: str | None = None
    status: str = STABLE
    """As it was written."""
    flags: frozenset[str] = frozenset()
    """Which of DRAFT and DEPRECATED the page is treated as."""
    is_private: bool = False
    """Whether it says `publish: false` or the like."""
    is_searched: bool = True
    superseded_by: Reference | None = None
    stale_after: Timestamp | None = None
    aliases: tuple[str, ...] = ()
    owners: tuple[str, ...] = ()
    relations: tuple[Relation, ...] = ()
    license: str | None = None
    okf_version: str | None = None
    extra: Mapping[str, Value] = field(default_factory=dict)
    """Whatever no other field took, so that nothing written is lost."""

    type: str | None = None
    tags: tuple[str, ...] = ()
    resource: Reference | None = None
    generated_by: str | None = None
    generated_at: Timestamp | None = None
    verified: tuple[Verification, ...] = ()
    claims: tuple[Verification, ...] = ()
    """People's reviews that a bundle's list of reviewers keeps out of `verified`."""
    incomplete_verifiers: tuple[str | None, ...] = ()
    """For each entry of `verified` that lacks a date, who made it. None if it doesn't say."""
    disputes: tuple[Dispute, ...] = ()
    sources: tuple[Source, ...] = ()
    rejections: tuple[Rejection, ...] = ()
    contract: Contract | None = None
    disagreements: tuple[Disagreement, ...] = ()
    failed_tests: tuple[str, ...] = ()
    failing_since: Timestamp | None = None
    columns: TableColumns | None = None
    is_produced: bool = False

    @property
    def is_computation(self) -> bool:
        return self.type is not None and self.type.lower() == "attested computation"

    @property
    def is_metric(self) -> bool:
        return self.type is not None and self.type.lower().split()[-1] == "metric"

    @property
    def other(self) -> Mapping[str, Value]:
        """`extra`, without the keys that are shown as relations."""
        shown = {relation.key for relation in self.relations}
        return {key: value for key, value in self.extra.items() if key not in shown}

    def path_fields(self) -> Iterator[Reference]:
        yield from (source.resource for source in self.sources)
        yield from filter(None, (self.resource, self.superseded_by))
        yield from (relation.reference for relation in self.relations)
        if contract := self.contract:
            yield from filter(None, (contract.computation, contract.executor, contract.attester))


@dataclass(frozen=True)
class Outline:
    """What a body holds that matters beyond its own page."""

    references: tuple[Reference, ...] = ()
    opening_heading: str | None = None
    h1_count: int = 0
    computation: Computation | None = None
    spans: tuple[Span, ...] = ()
    """One for each of `references`."""
    anchors: Mapping[str, tuple[str, int]] = field(default_factory=dict)
    """Each id on the page, with its heading's text if it has one, and where its element starts."""
    diagrams: tuple[tuple[int, str], ...] = ()
    """The line and the code of each."""
    words: int = 0
    """How many a reviewer has to read, with those in the frontmatter."""
    knows_anchors: bool = True
    """False for a page that we don't render."""
    metric_sql: str | None = None
    """A metric's first block of SQL."""

    @property
    def title(self) -> str | None:
        """The opening H1, if it names the page rather than its first section."""
        heading = self.opening_heading if self.h1_count == 1 else None
        return heading if heading and heading.lower() not in CONVENTIONAL_HEADINGS else None


class ShownLink(NamedTuple):
    reference: Reference
    is_image: bool = False
    shows_name: bool = False
    """Whether it is a wikilink with no label."""


@dataclass(frozen=True, slots=True)
class Content:
    """What a body shows, however it is formatted. The hash leaves a place for each link."""

    hash: str
    links: tuple[ShownLink, ...]


@dataclass(frozen=True, slots=True)
class MeaningV2:
    """What a file says, as digest v2 reads it."""

    hash: str
    images: tuple[Reference, ...]


@dataclass(frozen=True)
class Document:
    """One Markdown file. It depends on that file's path and text, and on its reader, alone."""

    path: str
    kind: Kind
    title: str
    meta: Metadata
    head: str = ""
    """The frontmatter's source."""
    body: str = ""
    body_line: int = 1
    outline: Outline = field(default_factory=Outline)
    fault: Fault | None = None
    findings: tuple[Finding, ...] = ()
    covered: Mapping[str, Value] = field(default_factory=dict)
    """The frontmatter that a review covers."""
    content: Content | None = None
    """Worked out in advance if a verification needs it, as is `meaning_v2`."""
    meaning_v2: MeaningV2 | None = None
    irregular_text: str | None = None
    """The whole file, if its frontmatter is out of place."""
    syntax: Syntax = Syntax.DIALECTS

    @property
    def text(self) -> str:
        """The file, but for any spaces around the lines `---`."""
        if self.irregular_text is not None:
            return self.irregular_text
        return f"---\n{self.head}---\n{self.body}" if self.head else self.body

    @property
    def id(self) -> str:
        return without_suffix(self.path)

    @property
    def folder(self) -> str:
        return parent(self.path)

    @property
    def type(self) -> str | None:
        return self.meta.type

    @property
    def description(self) -> str | None:
        return self.meta.description

    @property
    def tags(self) -> tuple[str, ...]:
        return self.meta.tags

    @property
    def status(self) -> str:
        return self.meta.status

    @property
    def has_own_title(self) -> bool:
        """Rather than its file's name."""
        return bool(self.meta.title or self.outline.title)

    @property
    def is_deprecated(self) -> bool:
        return DEPRECATED in self.meta.flags

    @property
    def is_draft(self) -> bool:
        return DRAFT in self.meta.flags

    @property
    def effective_status(self) -> str:
        """`deprecated` for `retired`, and so on."""
        return DEPRECATED if self.is_deprecated else DRAFT if self.is_draft else self.status

    def has_finding(self, name: str) -> bool:
        return any(found.name == name for found in self.findings)

    @property
    def is_content(self) -> bool:
        """A concept or plain page, rather than an index or log about them."""
        return self.kind is not Kind.INDEX and self.kind is not Kind.LOG
