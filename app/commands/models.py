"""`keepword models`"""

import typer

from keepword.commands._engine import Embedder, ModelsDir
from keepword.core.defaults import DEFAULT_EMBEDDER


def models(embedder: Embedder = DEFAULT_EMBEDDER, models_dir: ModelsDir = None) -> None:
    """Fetch and convert the models now, so that the first start is quick and needs no network."""
    from keepword.core.models import converted
    from keepword.judge.calibration import ADAPTER, Calibration

    for name in dict.fromkeys([DEFAULT_EMBEDDER, embedder]):  # the judge always needs the default one's words
        if not name.startswith("openai:"):
            typer.echo(f"embedder  {converted(name, models_dir)}")
    typer.echo(f"judge     {converted(Calibration.load().base_model, models_dir, ADAPTER)}")


def register(app: typer.Typer) -> None:
    app.command()(models)
