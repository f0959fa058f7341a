"""The siteatlas command: arguments in, progress and tables out."""
