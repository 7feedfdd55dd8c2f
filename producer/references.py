"""Keeps the pages of a crawl in a bundle, as concepts of the type Reference."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote, unquote, urlsplit

from mkdocs_okf.bundle.markdown import tokens
from mkdocs_okf.bundle.model import Document
from mkdocs_okf.bundle.tokens import HEADINGS, OPEN
from mkdocs_okf.render.headings import Anchors, heading_at
from producer.merge.page import Page
from producer.sources.web.content import Content
from producer.sources.web.crawl import Crawl
from producer.sources.web.errors import GoneError
from producer.upkeep import Upkeep
