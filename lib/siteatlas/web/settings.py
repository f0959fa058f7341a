"""Settings for what counts as one site."""

from siteatlas.section import Section


class SiteSettings(Section):
    """What counts as one site."""
