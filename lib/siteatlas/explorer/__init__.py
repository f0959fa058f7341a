"""A lake in the browser: a read-only JSON API over DuckDB, and the page that draws it."""
