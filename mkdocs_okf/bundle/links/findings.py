"""What is wrong with a link."""

from urllib.parse import quote

from mkdocs_okf.bundle.findings import Finding, finding, quoted
from mkdocs_okf.bundle.model import Link, Role, TargetKind

_IN_BODY = {Role.CITATION: "The citation of", Role.EMBED: "The embed of"}


def link_finding(file: str, link: Link) -> Finding | None:
    reference, target = link
    if target.kind is not TargetKind.MISSING and not (target.loose or target.lacks_section):
        return None
    role = reference.role
    what = _IN_BODY.get(role, "The link to") if role.in_body else f"In `{role.value}`,"
    what = f"{'The relation to' if role is Role.RELATION else what} {quoted(reference.text)}"
    if target.lacks_section:
        message = f"{what} names no section of that page; correct what follows the `#`."
        return finding("broken-anchor", file, reference.line, message, target.path)
    if target.loose:
        message = f"{what} was found only by guessing; write '/{quote(target.path)}'."
        return finding("loose-link", file, reference.line, message, target.path)
    if reference.wiki_name:
        message = f"{what} matches no page, or several; write that page, or link by its path."
    elif target.path.startswith(".."):
        message = f"{what} leads outside the bundle; move the file in, or use a full URL."
    else:
        message = f"{what} leads to no file; write that file, or correct the path."
    return finding("broken-link", file, reference.line, message, target.path)
