"""Settings of the addresses and locate stages."""

from typing import Annotated

from pydantic import Field

from siteatlas.section import File, Flag, Section


class AddressSettings(Section):
    """Finding addresses on pages."""

    max_pages: int = Field(default=12, ge=1)
    """The most pages read of one site: its home page first, then its contact pages."""

    min_pages: int = Field(default=3, ge=0)
    """A site with fewer home and contact pages has others read too, for their footers."""

    models: Annotated[tuple[File, ...], Flag("--model", "FILE")] = ()
    """A model from train-addresses, in place of the shipped one of its language."""


class LocateSettings(Section):
    """Choosing one label for each site."""

    min_confidence: Annotated[float, Flag("--min-confidence", "P")] = Field(default=0.6, ge=0, le=1)
    """The least confidence of a label in site_geo. Raise it to trade recall for precision."""
