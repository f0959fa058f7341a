"""The endpoints, a module for each view."""
