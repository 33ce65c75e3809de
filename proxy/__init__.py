"""The HTTP relay in front of the upstream."""
