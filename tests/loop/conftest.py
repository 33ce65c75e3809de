import functools
import json
import os
import threading
from http.server import ThreadingHTTPServer

import pytest

from keepword.audit.loop import gaps
from keepword.firewall import engine
from tests.benchmark.provider import Handler

_EMBEDDER = functools.cache(engine.load_embedder)
_WORDS = functools.cache(engine.load_words)
_JUDGE = functools.cache(engine.LocalJudge)


@pytest.fixture(autouse=True)
def _isolated(monkeypatch):
    """The real models, loaded once, and no provider's key or address from outside."""
    monkeypatch.setattr(engine, "load_embedder", _EMBEDDER)
    monkeypatch.setattr(gaps, "load_embedder", _EMBEDDER)
    monkeypatch.setattr(engine, "load_words", _WORDS)
    monkeypatch.setattr(engine, "LocalJudge", _JUDGE)
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        monkeypatch.delenv(name)


class Writer(Handler):
    """Scripts what an LLM writes. It gives no usable verdict, so the real local judge's stand."""

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"]))
        if not self.path.endswith("/chat/completions"):
            self.server.uploads.append((self.path, raw))
            return self.send(200, {"id": f"id-{len(self.server.uploads)}"})
        system, user = (message["content"] for message in json.loads(raw)["messages"])
        text = "I have no idea."
        if "`add`" in system or "hidden variables" in system:
            self.server.asked.append(user)
            text = json.dumps(self.server.answers.pop(0))
        return self.send(200, {"choices": [{"message": {"role": "assistant", "content": text}}]})


@pytest.fixture
def llm():
    with ThreadingHTTPServer(("127.0.0.1", 0), Writer) as server:
        server.answers, server.asked, server.uploads = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.judge = {"judge": "openai:writer", "judge_url": server.url}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
