"""An atlas of the web: where each site is, whom it serves and how it ranks."""

__version__ = "0.1.0"
