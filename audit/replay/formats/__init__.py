"""A report as text for a terminal, JSON, CSV or one HTML page."""
