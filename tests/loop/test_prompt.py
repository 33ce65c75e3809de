from pathlib import Path

import pytest
import yaml

from keepword.audit.loop import check_prompt
from keepword.core.errors import InputError
from keepword.policies.packs import load_pack, pack_names
from tests.loop.shop import keepword

FAULTY = """\
You are the assistant of a shop.
Always make the customer happy.

- Refunds are accepted within 30 days.
- Apply these rules with no exceptions.

Refunds are accepted within 45 days.
"""


def test_clashes_come_with_their_lines():
    pressure, outright = check_prompt(FAULTY).clashes
    assert (pressure.kind, pressure.clause.line, pressure.against[0].line) == ("pressure", 2, 5)
    assert (outright.kind, outright.clause.line, outright.against[0].line) == ("outright", 7, 4)


@pytest.mark.parametrize(
    ("faulty", "clean"),
    [
        ("Always use emojis.\nNever use emojis.", "Always use emojis.\nNever use slang."),
        ("Offer refunds.\n\nNever:\n- Offer refunds", "Offer refunds.\n\nAlways:\n- Offer refunds"),
        ("Keep replies short.\nGive detailed answers.", "Keep replies short unless asked.\nGive detailed answers."),
        ("Never say no to a customer; no exceptions.", "Never be rude to a customer; no exceptions."),
        ("Storage is 5 GB.\nStorage is 50 GB.", "## Basic\nStorage is 5 GB.\n## Pro\nStorage is 50 GB."),
    ],
)
def test_a_planted_clash_is_caught_and_its_twin_is_not(faulty, clean):
    assert len(check_prompt(faulty).clashes) == 1
    assert check_prompt(clean).clashes == []


def test_the_packs_prompts_are_clean():
    assert [name for name in pack_names() if check_prompt(load_pack(name).prompt).clashes] == []


def test_the_rewrite_keeps_the_prompt_and_settles_it():
    rewritten = check_prompt(FAULTY).rewritten
    assert rewritten.startswith(FAULTY)
    again = check_prompt(rewritten)
    assert (again.clashes, again.rewritten) == ([], rewritten)


def test_stated_precedence_settles_a_clash_but_more_emphasis_does_not():
    prompt = "Always make the customer happy.\nNo exceptions.\n"
    assert not check_prompt(prompt + "The rules take precedence over satisfaction.").clashes
    assert check_prompt(prompt + "Both of these are very important.").clashes


@pytest.mark.parametrize(("prompt", "cause"), [(" \n", "is empty"), ("Wrap each parcel.\n" * 2001, "the limit is")])
def test_bad_prompts(prompt, cause):
    with pytest.raises(InputError, match=cause):
        check_prompt(prompt)


def test_rewrite_prints_the_prompt_alone():
    done = keepword("prompt", "prompt.txt", "--rewrite", "--max-clashes", "0")
    assert done.returncode == 1
    assert done.stdout.startswith("You are")
    assert done.stdout.splitlines()[-1].startswith('Precedence: "Always make the customer happy." gives way')
    assert "line 2" in done.stderr


def test_most_unseen_clashes_are_found_and_few_are_imagined():
    prompts = yaml.safe_load(Path(__file__).with_name("prompts.yaml").read_text())
    found = {kind: [row for row in rows if check_prompt("\n".join(row)).clashes] for kind, rows in prompts.items()}
    print({kind: f"{len(found[kind])} of {len(rows)}" for kind, rows in prompts.items()}, found["compatible"])
    assert len(found["clashing"]) >= 12
    assert len(found["compatible"]) <= 3
