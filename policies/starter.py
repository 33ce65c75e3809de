"""The files that help to write a policy: a commented one to start from, and the JSON Schema for editors."""

import json
from collections.abc import Sequence
from typing import Final

from keepword.policies.schema import Policy

POLICY_FILE: Final = "policy.yaml"
SCHEMA_FILE: Final = "policy.schema.json"


def json_schema() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Policy.model_json_schema()
    return json.dumps(schema | {"title": "Keepword policy"}, indent=2) + "\n"


def starter_policy(rules: Sequence[str] = ()) -> str:
    """Without `rules` it behaves as the built-in policy does: an example rule would bind a real assistant."""
    listed = "\n".join(f"  - {json.dumps(rule, ensure_ascii=False)}" for rule in rules)
    listed = f"rules:\n{listed}" if rules else '# rules:\n#   - "Refunds are accepted within 30 days of delivery."'
    return f"""\
# yaml-language-server: $schema={SCHEMA_FILE}
# `keepword serve --policy {POLICY_FILE}` reloads this file when it changes. `keepword policy check` finds its errors.
version: 1

# Start with monitor, read the console, and then choose block or repair.
mode: monitor

# Plain sentences that bind from the first reply and outrank everything else.
{listed}

# For false alarms:
# sensitivity: low                    # low, normal or high
# changeable: [stock, wait time]      # a later reply may replace an earlier one
# ignore: [weather]                   # checked against the rules only

# For contradictions that slip through:
# synonyms:
#   - [excess, deductible]

# When enforcing:
# block_message: "Let me check that with a colleague."
# fail: closed                        # also block a reply that could not be checked
# overrides:                          # enforce one topic, model or tenant first
#   - topic: refund
#     mode: repair
"""
