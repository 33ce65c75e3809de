"""Shared types, the model runtime and LLM clients."""
