"""The headers that keep a browser from running or loading anything but the explorer itself."""

import base64
import hashlib
import re
from importlib.metadata import distribution
from pathlib import Path

PLOTLY_SCRIPT = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))

_BUNDLED_STYLE = re.compile(rb"\.textContent=`(\.maplibregl-[^`]*)`")


def security_headers() -> dict[str, str]:
    # plotly.js adds two style elements: an empty one that it fills rule by rule, and a fixed one.
    styles = [b"", *_BUNDLED_STYLE.findall(PLOTLY_SCRIPT.read_bytes())]
    policy = {
        "default-src": "'none'",
        "script-src": "'self'",
        "style-src": " ".join(["'self'", *map(_hash_source, styles)]),
        "img-src": "'self'",
        "connect-src": "'self'",
        "form-action": "'self'",
        "base-uri": "'none'",
        "frame-ancestors": "'none'",
        "require-trusted-types-for": "'script'",
        "trusted-types": "'none'",
    }
    return {
        "Content-Security-Policy": "; ".join(map(" ".join, policy.items())),
        "X-Content-Type-Options": "nosniff",
        "X-DNS-Prefetch-Control": "off",
        "Referrer-Policy": "no-referrer",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cache-Control": "no-cache",
    }


def _hash_source(content: bytes) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}'"
