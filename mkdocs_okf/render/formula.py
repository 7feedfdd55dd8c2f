"""Turns TeX into MathML, which browsers draw with no script."""

from functools import cache
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math_core import LatexToMathML

MAX_CHARACTERS = 5_000
_MAX_MARKUP = 100_000
"""A few macros can make a short formula a huge one."""


def formula(tex: str, *, is_block: bool) -> str:
    """One that is too long, or is not TeX that we know, is shown as code."""
    markup = _mathml(tex, is_block) if len(tex) <= MAX_CHARACTERS else None
    shown = markup or f"<code>{escape(tex.strip(), quote=False)}</code>"
    return f'<span class="okf-formula{" okf-formula--block" if is_block else ""}">{shown}</span>'


def _mathml(tex: str, is_block: bool) -> str | None:
    from math_core import LatexError

    try:
        markup = _converter().convert_with_local_state(tex, displaystyle=is_block)
    except LatexError:
        return None
    return markup if len(markup) <= _MAX_MARKUP else None


@cache
def _converter() -> "LatexToMathML":
    from math_core import LatexToMathML  # most sites have no formula

    return LatexToMathML(
        allow_unreliable_rendering=True,
        fancy_error=False,
        max_expansions=100,
        id_prefix="__okf-formula-",
    )
