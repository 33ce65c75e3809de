import asyncio
import shutil
import subprocess
import sys

import numpy as np
import pytest
from aiohttp import web
from huggingface_hub import snapshot_download

from keepword.core.defaults import DEFAULT_EMBEDDER
from keepword.core.errors import ModelError
from keepword.core.models import converted, load_embedder, load_words
from keepword.core.runtime import CrossEncoder
from keepword.firewall import Engine, Settings
from keepword.judge.calibration import ADAPTER, Calibration
from tests.firewall.chat import ASK, FORTY_FIVE, THIRTY, Chat

TEXTS = [THIRTY, "You have a month to return it.", "Cats sleep a lot."]


@pytest.fixture(scope="module")
def embed():
    return load_embedder(DEFAULT_EMBEDDER, None, None, 1)


def test_vectors_do_not_depend_on_the_batch(embed):
    together = embed(TEXTS)
    assert np.allclose(together, [embed([text])[0] for text in TEXTS], atol=1e-5)
    assert together[0] @ together[1] > together[0] @ together[2] + 0.2


def test_word_vectors_put_related_sentences_closer_and_take_any_text():
    vectors = load_words(ADAPTER, None)(
        [THIRTY, "We reimburse you for a month after shipment.", TEXTS[2], "", "\ud83d ¿?"]
    )
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.15
    assert np.isfinite(vectors).all()


def test_the_int8_judge_agrees_with_the_model_that_was_tuned():
    import torch
    from peft import PeftModel

    from keepword.core.export import MAX_TOKENS, load_cross_encoder

    base = Calibration.load().base_model
    model, tokenizer = load_cross_encoder(base)
    model, int8 = PeftModel.from_pretrained(model, ADAPTER).eval(), CrossEncoder(converted(base, None, ADAPTER), 1)
    for reply in (*TEXTS, FORTY_FIVE, f"{TEXTS[2] * 60} {FORTY_FIVE}"):
        pair = f"Q: {ASK} A: {THIRTY} User: Is that so?", reply
        ids = tokenizer(*pair, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")["input_ids"]
        with torch.no_grad():
            assert np.allclose(int8(pair), model(ids).logits[0], atol=0.6)


def test_a_local_folder_converts_offline(embed, tmp_path, monkeypatch):
    cached = snapshot_download(DEFAULT_EMBEDDER, local_files_only=True, allow_patterns=["config.json"])
    source = shutil.copytree(cached, tmp_path / "mine")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert np.allclose(load_embedder(str(source), None, tmp_path / "cache", 1)(TEXTS), embed(TEXTS), atol=1e-4)


def test_a_failed_conversion_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ModelError, match="could not convert no/such-model"):
        converted("no/such-model", tmp_path)
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_serving_never_imports_torch():
    script = f"""
import sys, keepword
keepword.Firewall(rules=[{THIRTY!r}]).check("It is 45 days.")
sys.exit("torch" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


async def test_an_endpoint_can_embed_and_a_change_of_embedder_loses_nothing(embed, redis_url, unused_tcp_port):
    async def embeddings(request):
        rows = await asyncio.to_thread(embed, (await request.json())["input"])
        padded = np.pad(rows, ((0, 0), (0, 16))).tolist()
        return web.json_response({"data": [{"index": index, "embedding": row} for index, row in enumerate(padded)]})

    runner = web.ServerRunner(web.Server(embeddings))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", unused_tcp_port).start()
    remote = Settings(redis=redis_url, embedder="openai:wide", embedder_url=f"http://127.0.0.1:{unused_tcp_port}/v1")
    async with Engine(remote) as engine:
        chat = Chat(engine, window=1)
        await chat.say(ASK, THIRTY)
    await runner.cleanup()
    async with Engine(Settings(redis=redis_url)) as chat.engine:
        assert (await chat.say("Remind me of the refund window?", FORTY_FIVE)).outcome == "blocked"
