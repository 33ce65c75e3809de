"""Names the relation between two claims: by exact values, by the local model, or by an LLM."""
