"""Highlights code, in the markup that Material styles."""

from functools import cache, lru_cache
from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class, get_all_lexers

_FORMATTER = HtmlFormatter[str](nowrap=True)
# Lexers are regular expressions, and some take quadratic time on hostile or minified text.
_MAX_CHARACTERS = 50_000
_MAX_LINE = 2_000


def code_block(code: str, language: str) -> str:
    """`language` is a name such as `python`, or a suffix such as `py`."""
    language = language.lower()
    lexer = _lexer(language) if language else None
    if lexer and len(code) <= _MAX_CHARACTERS and max(map(len, code.split("\n"))) <= _MAX_LINE:
        marked_up = highlight(code, lexer, _FORMATTER)
    else:
        marked_up = escape(code, quote=False)
    named = f' data-language="{escape(language)}"' if lexer else ""
    return f'<div class="highlight copy"{named}><pre><code>{marked_up}</code></pre></div>'


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    name = _lexer_names().get(language)
    found = find_lexer_class(name) if name else None
    return found(stripnl=False) if found else None


@cache
def _lexer_names() -> dict[str, str]:
    lexers = [lexer for lexer in get_all_lexers(plugins=False) if "raw" not in lexer[1]]
    by_suffix = {glob.removeprefix("*."): name for name, _, globs, _ in lexers for glob in globs}
    return by_suffix | {alias: name for name, aliases, _, _ in lexers for alias in aliases}
