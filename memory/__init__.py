"""What the assistant has committed to: extraction, retrieval and storage."""
