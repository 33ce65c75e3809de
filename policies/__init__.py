"""What an operator can decide: the policy schema and domain packs."""
