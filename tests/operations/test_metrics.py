import json
import re
import shutil

import pytest

from keepword.firewall import Engine, Settings
from tests.deploy.prometheus import DEPLOY, dashboard_queries, prometheus
from tests.operations.scrape import Scrape
from tests.proxy.chats import RIGHT, WRONG, http, open_stream, post
from tests.proxy.rig import wait_until
from tests.proxy.upstream import Pause, answer, events
from tests.proxy.wire import Chat
from tests.stores.servers import Node


def scrape(proxy):
    proxy.verdicts()
    return Scrape(proxy.running.ops_url)


def test_verdicts_their_costs_and_responses_are_counted(proxy, upstream):
    proxy.use(mode="repair")
    upstream.script(RIGHT, WRONG, RIGHT, answer(status=429))
    post(proxy)
    post(proxy, stream=True)
    post(proxy)
    seen = scrape(proxy)
    assert seen("verdicts_total", outcome="pass", reason="none") == 1
    assert seen("verdicts_total", outcome="repaired", reason="contradiction") == 1
    assert seen("verdicts_total") == seen("added_seconds_count", mode="repair") == 2
    assert seen("added_seconds_count", streamed="true") == seen("stage_seconds_count", stage="repair") == 1
    assert seen("findings_total", source="reply") == seen("llm_calls_total", purpose="repair", result="ok") == 1
    assert [seen("llm_tokens_total", direction=way) for way in ("input", "output")] == [11, 7]
    assert [seen("responses_total", status=status) for status in ("2xx", "4xx", "5xx")] == [2, 1, 0]


def test_open_streams_are_counted_while_they_last(proxy, upstream):
    first, *rest = Chat.stream(RIGHT)
    upstream.script(events(first, pause := Pause(), *rest))
    with open_stream(proxy) as stream:
        seen = Scrape(proxy.running.ops_url)
        pause.resume()
        stream.read()
    assert (seen("open_streams"), seen("open_requests")) == (1, 1)
    assert scrape(proxy)("open_streams") == 0


def test_clients_cannot_add_a_series(proxy, upstream):
    before = {(sample.name, *sample.labels.items()) for sample in scrape(proxy).samples}
    upstream.script(WRONG, *[answer()] * 500)
    post(proxy, headers={"x-keepword-session": "junk", "authorization": "Bearer junk"})
    for number in range(500):
        http.get(f"{proxy.url}/junk-{number}")
    for number in range(500):
        post(proxy, model=f"junk-{number}")
    seen = scrape(proxy)
    assert seen("responses_total") == 1001
    assert {(sample.name, *sample.labels.items()) for sample in seen.samples} == before
    assert not re.search("junk|Refunds", seen.text)


def test_without_redis_it_is_ready_and_still_catches_contradictions(background, start_proxy, upstream, tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not on PATH")
    with Node(tmp_path) as node, background.enter(Engine(Settings(redis=node.url))) as engine:
        proxy = start_proxy(engine)
        assert scrape(proxy)("store_up") == 1
        node.freeze()
        upstream.script(WRONG)
        assert post(proxy, headers={"x-keepword-session": "1"}).headers["x-keepword-verdict"] == "blocked"
        wait_until(lambda: not scrape(proxy)("store_up"))
        assert scrape(proxy)("store_failures_total") > 0
        assert http.get(f"{proxy.running.ops_url}/readyz").is_success
        node.thaw()
        wait_until(lambda: scrape(proxy)("store_up"))


def test_the_manual_lists_every_metric_and_the_rules_use_no_other(proxy):
    text = scrape(proxy).text
    manual = (DEPLOY.parent / "docs/monitoring.md").read_text()
    assert set(re.findall(r"^\| `(keepword_\w+)`", manual, re.M)) == set(re.findall(r"^# TYPE (\w+)", text, re.M))
    used = (DEPLOY / "prometheus/alerts.yaml").read_text() + json.dumps(dashboard_queries())
    assert set(re.findall(r"keepword_\w+", used)) <= set(re.findall(r"^\w+", text, re.M))


def test_a_real_prometheus_fills_the_dashboard_and_fires_the_alert(proxy, upstream, tmp_path):
    if not shutil.which("prometheus"):
        pytest.skip("prometheus is not on PATH")
    proxy.use(mode="repair")
    with prometheus(tmp_path, proxy.running.ops_url) as server:
        wait_until(lambda: not server.firing())
        for _ in range(6):
            upstream.script(WRONG, RIGHT)
            post(proxy)
        wait_until(lambda: "KeepwordContradictionRateHigh" in server.firing())
        assert server.without_data() == []
