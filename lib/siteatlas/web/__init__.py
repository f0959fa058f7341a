"""URLs, sites and HTML pages, in plain Python."""
