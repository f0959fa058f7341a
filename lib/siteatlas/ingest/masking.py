"""Keeping IP addresses out of the text that is stored."""

import re

MASK = "[ip]"
# Both Python's re and Arrow's RE2 read it. It would rather mask too much than too little.
_GROUP = r"[0-9A-Fa-f]{1,4}"
_IPV4 = r"\d{1,3}(?:\.\d{1,3}){3,}"
_IPV6_FULL = rf"{_GROUP}(?:(?::|%3[Aa]){_GROUP}){{7,}}"
_GROUPS = rf"{_GROUP}(?:(?::|%3[Aa]){_GROUP})*"
_GAP = r"(?:::|%3[Aa]%3[Aa])"
IP_PATTERN = rf"(?:::[Ff]{{4}}:)?{_IPV4}|{_IPV6_FULL}|{_GROUPS}{_GAP}(?:{_GROUPS})?|{_GAP}{_GROUPS}"
_IP = re.compile(IP_PATTERN)


def mask_ips(text: str) -> str:
    return _IP.sub(MASK, text)
