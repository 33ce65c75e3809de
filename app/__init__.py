"""Keepword stops an LLM assistant from contradicting what it already told the user."""
