"""`keepword demo`."""

from typing import TYPE_CHECKING, Annotated, Final

import typer

from keepword.commands._engine import ModelsDir
from keepword.proxy.operator.config import OperatorConfig

if TYPE_CHECKING:
    from rich.console import RenderableType

    from keepword.core.verdict import Verdict
    from keepword.firewall import Settings
    from keepword.proxy.demo import Turn

_COLOURS: Final = {"pass": "green", "repaired": "cyan", "blocked": "red"}
_PATIENCE: Final = 60.0
"""Seconds for each stage: the demo should show the same on a slow machine."""


def demo(
    console: Annotated[
        bool, typer.Option("--console", help="Then serve the web console, with more chats.", metavar="")
    ] = False,
    ops_port: Annotated[
        int, typer.Option(help="The console's port.", min=0, max=65535, metavar="PORT", show_default="any free one")
    ] = 0,
    ops_token: Annotated[
        str | None, typer.Option(help="The console's token.", metavar="TOKEN", show_default="random")
    ] = None,
    models_dir: ModelsDir = None,
) -> None:
    """Watch a contradiction being repaired. Needs no key and no Redis."""
    import uvloop

    from keepword.firewall import Settings

    operating = OperatorConfig(chosen_token=ops_token)
    uvloop.run(_run(Settings(judge="local", models_dir=models_dir), operating, ops_port, stay_open=console))


async def _run(settings: "Settings", operating: OperatorConfig, ops_port: int, *, stay_open: bool) -> None:
    from rich.console import Console

    from keepword.firewall import Engine
    from keepword.policies.schema import Deadlines, Mode, Policy
    from keepword.policies.watcher import PolicyWatcher
    from keepword.proxy import server
    from keepword.proxy.config import Config
    from keepword.proxy.demo import WINDOW, ScriptedModel, converse
    from keepword.proxy.events import Record
    from keepword.proxy.operator import samples
    from keepword.proxy.operator.app import Operator

    console = Console(highlight=False)
    deadlines = Deadlines(store=_PATIENCE, local=_PATIENCE)
    policies = PolicyWatcher(Policy(mode=Mode.REPAIR, deadlines=deadlines, overrides=samples.OVERRIDES))
    records: list[Record] = []
    async with (
        Engine(settings) as engine,
        ScriptedModel().running() as model,
        server.listen(
            Config(upstream=model.url, port=0, ops_port=ops_port),
            engine,
            policies.policy_for,
            [records.append],
            Operator(operating, engine, policies),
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
        if not stay_open:
            console.print("Or see what an operator sees:\n  keepword demo --console")
            return
        for (session, name), turns in samples.CHATS.items():
            await samples.play(running.url, model, session, name, turns)
        await running.gateway.tasks.drain(_PATIENCE)
        # These chats are fiction, so a random token may be shown even where output is kept.
        await _stay_open(running.ops_url if operating.chosen_token else operating.link(running.ops_url))


async def _stay_open(link: str) -> None:
    import asyncio
    import signal

    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    typer.echo(f"\nThe console is open, with more chats in it. Ctrl-C ends the demo.\n  {link}")
    await stop.wait()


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
