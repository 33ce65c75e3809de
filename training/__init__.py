"""Rebuilds the local judge: `python -m training`."""
