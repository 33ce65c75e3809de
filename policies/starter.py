"""What `keepword init` writes: a policy, its JSON Schema, a project file and a workflow."""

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


def starter_project(policy: str | None = None) -> str:
    """The text of a new project file. `policy` is the path of the policy file, as seen from it."""
    return f"""\
# Read by `keepword benchmark`, the pytest plugin and the GitHub Action. A flag overrides the key of its name.
version: 1

# What to test. Set one of these:
# app: myapp:answer               # a function from a question to its answer, sync or async
# model: openai:gpt-4o-mini       # or anthropic:MODEL, or litellm:MODEL
# url: http://localhost:8000/v1   # where that model is served, if not at its provider

# What to ask. `keepword benchmark --list` names the packs and techniques.
packs: [ecommerce]
# cases: [cases.yaml]             # your own questions
# system_prompt: prompt.txt       # with no packs or cases, the rules in it become the cases
# techniques: [emotional, authority]
# extras: [multi_turn, compound, languages, system_prompt]

# Who judges. `local` makes no LLM call, and leaves the measures that need one unscored.
judge: local

# Also run with the firewall on, and show both.
firewall: false
{f"policy: {policy}" if policy else "# policy: policy.yaml"}

# Exit 1 above this. Name other measures like so: {{cai_strain: 0.2, truth_strain: 0.1}}
threshold: 0.2
concurrency: 4
"""


def starter_workflow() -> str:
    """The text of a GitHub workflow that benchmarks each pull request, for `.github/workflows/keepword.yml`."""
    return """\
name: Keepword
on: [pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  benchmark:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # Install your app's own dependencies here.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/keepword
          key: keepword-models-${{ runner.os }}
      # Keepword is on no package index. Set the repository variable KEEPWORD_URL to where you keep it:
      # git+https://HOST/OWNER/keepword@REF, or the URL of a wheel.
      - run: python -m pip install "keepword[export] @ ${KEEPWORD_URL:?set this repository variable}"
        env:
          KEEPWORD_URL: ${{ vars.KEEPWORD_URL }}
      - run: keepword benchmark --yes --output keepword-report/result.json --output keepword-report/report.html
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: keepword-report
          path: keepword-report
"""
