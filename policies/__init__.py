"""What an operator can decide: the policy schema, its files, and domain packs."""

from keepword.policies.loading import PolicyError, load_policy
from keepword.policies.schema import Mode, Policy

__all__ = ["Mode", "Policy", "PolicyError", "load_policy"]
