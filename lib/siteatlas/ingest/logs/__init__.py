"""Access logs to hits."""
