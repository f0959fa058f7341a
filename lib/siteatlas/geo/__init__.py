"""Where each site is, and whom it serves."""
