"""A small invented web, with its crawl, its logs and an IP database."""
