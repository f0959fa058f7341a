"""The focused crawler."""
