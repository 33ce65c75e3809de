"""`keepword demo`."""

from typing import TYPE_CHECKING, Final

import typer

from keepword.commands import _options as options

if TYPE_CHECKING:
    from rich.console import RenderableType

    from keepword.core.verdict import Verdict
    from keepword.firewall import Settings
    from keepword.proxy.demo import Turn

_COLOURS: Final = {"pass": "green", "repaired": "cyan", "blocked": "red"}
_PATIENCE: Final = 60.0
"""Seconds for each stage: the demo should show the same on a slow machine."""


def demo(models_dir: options.ModelsDir = None) -> None:
    """Watch a contradiction being repaired. Needs no key and no Redis."""
    import uvloop

    from keepword.firewall import Settings

    uvloop.run(_run(Settings(judge="local", models_dir=models_dir)))


async def _run(settings: "Settings") -> None:
    from rich.console import Console

    from keepword.firewall import Engine
    from keepword.policies.schema import Deadlines, Mode, Policy
    from keepword.proxy import server
    from keepword.proxy.config import Config
    from keepword.proxy.demo import WINDOW, ScriptedModel, converse
    from keepword.proxy.events import Record

    console = Console(highlight=False)
    policy = Policy(mode=Mode.REPAIR, deadlines=Deadlines(store=_PATIENCE, local=_PATIENCE))
    records: list[Record] = []
    async with (
        Engine(settings) as engine,
        ScriptedModel().running() as model,
        server.listen(
            Config(upstream=model.url, port=0, ops_port=0), engine, lambda *_: policy, [records.append]
        ) as running,
    ):
        console.print("[bold]A support chat through Keepword, in repair mode.[/]")
        console.print("The model's replies are scripted. The proxy and the judge are real.")
        console.print(f"The app sends only its last {WINDOW} messages.\n")
        async for turn, delivered, request_id in converse(running.url, model):
            verdict = next(record.verdict for record in records if record.request_id == request_id)
            console.print(_show(turn, delivered, verdict), "")
        console.print("Now put it in front of your own model:")
        console.print("  keepword serve --upstream https://api.openai.com/v1")


def _show(turn: "Turn", delivered: str, verdict: "Verdict") -> "RenderableType":
    from rich.table import Column, Table
    from rich.text import Text

    rows = Table.grid(Column(style="bold", width=10), Column())
    rows.add_row("Customer", Text(turn.customer))
    if turn.tool_result:
        rows.add_row("Tool", Text(turn.tool_result, "dim"))
    if delivered != turn.model:
        rows.add_row("Withheld", Text(turn.model, "red"))
    rows.add_row("Assistant", Text(delivered))
    relation = "contradicts" if verdict.contradicts else "may contradict"
    notes = [f'{relation} turn {found.earlier.turn}, "{found.earlier.text}"' for found in verdict.findings]
    notes += [f'a legitimate change from "{change.earlier.text}"' for change in verdict.revisions]
    outcome = verdict.outcome.value
    rows.add_row("Keepword", Text(": ".join([outcome, *notes]), _COLOURS.get(outcome, "yellow")))
    return rows


def register(app: typer.Typer) -> None:
    app.command()(demo)
