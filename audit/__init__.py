"""Offline commands that reuse the firewall of the proxy."""
