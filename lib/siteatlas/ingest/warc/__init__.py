"""Web archives to pages."""
