"""The search index, and queries on it."""
