"""Settings of the addresses and locate stages."""

from siteatlas.section import Section


class AddressSettings(Section):
    """Finding addresses on pages."""


class LocateSettings(Section):
    """Choosing one label for each site."""
