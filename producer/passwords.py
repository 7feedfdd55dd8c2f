"""Takes passwords and keys out of a view's or a model's code, before a page or a prompt has it."""

import re

HIDDEN = "***"

_NAME = (
    r"(?:password|passwd|pwd|secret|(?:secret|secret_?access|api|account|private)_?key"
    r"|(?:access|auth|session|sas)_?token)"
)
_SETTING = rf"\w{{0,40}}{_NAME}\s*=\s*"
_PLAIN = r"(?!\{[{%]|\*\*\*)"
"""Neither Jinja, which only names a value, nor one that is hidden already."""
_LITERAL = (
    rf"""(?<=['"]){_PLAIN}(?![\s,|)+~])(?:(?<=')(?:[^'\n]|'')+(?=')|(?<=")[^"\n]+(?="(?!\.)))"""
)
_PLACES = (
    # postgresql://app:PASSWORD@host, and https://host/?token=PASSWORD
    (r"://[^\s/:'\"]*:", r"[^\s/'\"]+(?=@)"),
    (rf"[?&](?:{_SETTING}|(?:token|sig|key)=)", r"[^\s&'\"]+"),
    # 'Server=db;Pwd=PASSWORD'
    (rf";\s*{_SETTING}", r"\{[^}\n]*\}|[^;'\"\n]+"),
    # 'host=db password=PASSWORD', where the value may have quotes of its own
    (rf"(?:['\"]|=\S{{0,200}}\s+){_SETTING}", r"''[^'\n]+''|\\'[^'\n]+\\'|[^\s'\"]+"),
    # PASSWORD 'x', password => 'x', {"password": "x"} and IDENTIFIED BY 'x'
    (rf"(?:{_NAME}(?:['\"]?\s*(?:=>|:=|[=:])\s*|\s+(?='))|identified\s+by\s+)[EN]?['\"]", _LITERAL),
    # env_var('DB_PASSWORD', 'the default')
    (rf"var\(\s*['\"]\w*{_NAME}['\"]\s*,\s*['\"]", _LITERAL),
)
_PATTERNS = [re.compile(rf"({before}){_PLAIN}(?:{value})", re.I) for before, value in _PLACES]


def without_passwords(code: str) -> str:
    """A value is known by the name before it, so one that is given by position stays."""
    for pattern in _PATTERNS:
        code = pattern.sub(rf"\1{HIDDEN}", code)
    return code
