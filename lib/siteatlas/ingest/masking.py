"""Keeping IP addresses out of the text that is stored."""

import re

MASK = "[ip]"
# Both Python's re and Arrow's RE2 read it. It would rather mask too much than too little.
_DOT = r"(?:\.|%(?:25)?2[Ee])"
_COLON = r"(?::|%(?:25)?3[Aa])"
_GROUP = r"[0-9A-Fa-f]{1,4}"
_GROUPS = rf"{_GROUP}(?:{_COLON}{_GROUP})*"
_IPV4 = rf"\d{{1,3}}(?:{_DOT}\d{{1,3}}){{3,}}"
_IPV6 = (
    rf"{_GROUP}(?:{_COLON}{_GROUP}){{7,}}"
    rf"|{_GROUPS}{_COLON}{{2}}(?:{_GROUPS})?"
    rf"|{_COLON}{{2}}{_GROUPS}"
)
IP_PATTERN = rf"{_IPV4}|(?:{_IPV6})(?:{_DOT}\d{{1,3}})*"
_IP = re.compile(IP_PATTERN)


def mask_ips(text: str) -> str:
    return _IP.sub(MASK, text)
