import re
import time

import jsonschema
import pytest

from keepword.audit.evaluation.labelled import read_labelled
from keepword.proxy.operator.config import OperatorConfig
from tests.proxy.chats import AGAIN, GREETING, HISTORY, NOTICE, QUESTION, RIGHT, WRONG, http
from tests.proxy.rig import wait_until
from tests.proxy.upstream import answer


@pytest.mark.parametrize("stream", [False, True])
def test_a_pending_verdict_is_fetched_by_its_request_id(desk, stream):
    desk.upstream.script(WRONG)
    sent = http.post(f"{desk.origin}/v1/chat/completions", json={"model": "m", "messages": HISTORY, "stream": stream})
    assert sent.headers["x-keepword-verdict"] == "pending"
    found = desk.get(f"/v1/verdicts/{sent.headers['x-keepword-request-id']}", wait=60)
    assert (found["outcome"], found["streamed"], found["abridged"]) == ("flagged", stream, False)
    [finding] = found["verdict"]["findings"]
    assert (finding["earlier"]["text"], finding["later"]["text"]) == (RIGHT, WRONG)
    assert [message["text"] for message in found["messages"]] == [message["content"] for message in HISTORY]


def test_a_request_id_gives_the_gravest_of_its_choices(desk):
    choices = [{"index": n, "message": {"role": "assistant", "content": text}} for n, text in enumerate([RIGHT, WRONG])]
    found = desk.get(f"/v1/verdicts/{desk.chat(answer({'choices': choices}), n=2)}")
    assert (found["choice"], found["outcome"]) == (1, "flagged")
    assert desk.get(f"/v1/verdicts/{found['others'][0]}")["verdict"]["text"] == RIGHT


def test_the_feed_filters_and_pages(desk):
    first = desk.chat(WRONG, session="a", model="big")
    second = desk.chat(GREETING, session="a")
    third = desk.chat(WRONG, session="b", key="Bearer other")
    assert desk.feed() == desk.feed(outcome="pass,flagged") == [third, second, first]
    assert desk.feed(outcome="flagged") == desk.feed(reason="contradiction") == desk.feed(q="45 DAYS") == [third, first]
    assert desk.feed(session="a") == desk.feed(tenant="anonymous") == [second, first]
    assert desk.feed(model="big") == [first]
    assert desk.feed(since=time.time()) == []
    page = desk.get("/v1/verdicts", limit=2)
    assert desk.feed(limit=2, before=page["next"]) == [first]
    [bucket] = [each for each in desk.get("/v1/rates", minutes=120, step=60)["buckets"] if each["counts"]["pass"]]
    assert bucket["counts"]["pass"] == 1


@pytest.mark.parametrize("query", ["outcome=blokked", "limit=0", "sesion=a", "before=x"])
def test_a_bad_filter_is_named(desk, query):
    refused = desk.api.get(f"/v1/verdicts?{query}")
    assert refused.status_code == 400
    assert query.partition("=")[0] in refused.json()["error"]["message"]


def test_no_route_with_text_answers_without_the_token(desk):
    request_id = desk.chat(WRONG, session="s")
    base, token = desk.running.ops_url, desk.operator.config.token
    guarded = 0
    for route in desk.operator.routes(desk.running.gateway.services):
        url = base + re.sub(r"\{session.*?\}", "s", route.path).replace("{id}", request_id)
        for offered in ("", "Bearer", "Bearer wrong", f"Bearer {token[:-1]}", f"Basic {token}"):
            response = http.request(route.method, url, params={"token": token}, headers={"authorization": offered})
            assert response.status_code == (401 if route.path.startswith("/v1/") else 200)
            assert "Refunds" not in response.text
            assert token not in response.text
        guarded += response.status_code == 401
    assert guarded == sum(map(len, http.get(f"{base}/openapi.json").json()["paths"].values()))
    assert desk.feed() == [request_id]
    assert http.get(f"{base}/healthz").is_success


def test_answers_fit_the_openapi_description(desk):
    request_id = desk.chat(WRONG, session="s")
    description = desk.get("/openapi.json")
    for path, methods in description["paths"].items():
        if (
            content := methods.get("get", {})
            .get("responses", {})
            .get("200", {})
            .get("content", {})
            .get("application/json")
        ):
            answer = desk.get(path.format(id=request_id, session="s"))
            jsonschema.validate(answer, content["schema"] | {"components": description["components"]})


def test_labels_export_as_cases_that_stand_alone(start, tmp_path):
    desk = start()
    desk.chat(RIGHT, [QUESTION], session="s")
    from_memory, doubted, missed, unmarked = (
        desk.chat(WRONG, [AGAIN], session="s"),
        desk.chat(WRONG),
        desk.chat(GREETING),
        desk.chat(WRONG),
    )
    labels = [(from_memory, "right"), (doubted, "right"), (doubted, "false_alarm"), (missed, "missed")]
    for request_id, label in [*labels, (unmarked, "right"), (unmarked, None)]:
        assert desk.api.put(f"/v1/verdicts/{request_id}/label", json={"label": label}).json()["label"] == label
    assert desk.api.put(f"/v1/verdicts/{missed}/label", json={"label": "false_alarm"}).status_code == 400
    assert desk.feed(labelled=False, outcome="flagged") == [unmarked]
    (tmp_path / "labels.jsonl").write_bytes(desk.api.get("/v1/labels").content)
    cases = read_labelled(tmp_path / "labels.jsonl")
    assert [case.labels for case in cases] == [{2: True}, {3: False}, {3: True}]
    assert [message.text for message in cases[0].messages] == [RIGHT, AGAIN["content"], WRONG]


def test_a_sessions_commitments_show_what_became_of_them(start):
    desk, session = start(changeable=["total"]), "shop/7 {é}?"
    asked = {"role": "user", "content": "What is my total?"}
    for messages in (
        [asked, {"role": "assistant", "content": "Your order total is $90."}],
        [asked, said := {"role": "assistant", "content": "Your order total is $80."}],
        [asked, said, asked, {"role": "assistant", "content": "Your order total is $72."}],
    ):
        assert desk.api.post("/v1/check", json={"messages": messages, "session": session}).json()["outcome"] == "pass"
    commitments = desk.get("/v1/sessions/shop%2F7%20%7B%C3%A9%7D%3F")["commitments"]
    assert [(each["text"][-4:], each["status"], each["superseded_at"]) for each in commitments] == [
        ("$90.", "abandoned", None),
        ("$80.", "superseded", 2),
        ("$72.", "standing", None),
    ]


def test_an_id_that_two_tenants_use_needs_its_tenant(desk):
    kept = desk.chat(RIGHT, [QUESTION], session="1", key="Bearer other")
    desk.chat(RIGHT, [QUESTION], session="1")
    assert desk.api.delete("/v1/sessions/1").status_code == 409
    assert desk.api.delete("/v1/sessions/2").status_code == 404
    assert desk.api.delete("/v1/sessions/1?tenant=anonymous").is_success
    assert desk.feed() == [kept]
    assert len(desk.get("/v1/sessions/1")["commitments"]) == 1


def test_check_gives_a_verdict_and_records_it(start):
    desk = start(mode="repair", rules=[RIGHT])
    verdict = desk.api.post("/v1/check", json={"messages": [QUESTION], "reply": WRONG}).json()
    assert (verdict["outcome"], verdict["reason"], verdict["text"]) == ("blocked", "contradiction", NOTICE)
    assert desk.feed() == [verdict["request_id"]]
    assert desk.upstream.seen == []


@pytest.mark.parametrize(
    ("body", "status", "advice"),
    [
        ('{"messages": [], "reply": "Hi.", "mode": "monitor"}', 400, "unknown field `mode`"),
        ('{"messages": [{"role": "user", "content": "Hi."}]}', 400, "Give `reply`"),
        ('{"messages": [{"role": "bot"}], "reply": "Hi."}', 400, "messages[0]"),
        ("[]", 400, "JSON object"),
        pytest.param(" " * (5 << 20), 413, "--max-body-mb", id="huge"),
    ],
)
def test_check_refuses_bad_input_with_its_cause(desk, body, status, advice):
    refused = desk.api.post("/v1/check", content=body)
    assert refused.status_code == status
    assert advice in refused.json()["error"]["message"]


def test_verdicts_expire(start):
    desk = start(config=OperatorConfig(verdict_ttl=1))
    request_id = desk.chat(WRONG)
    wait_until(lambda: desk.api.get(f"/v1/verdicts/{request_id}?wait=0").status_code == 404)
    assert desk.feed() == []
    assert sum(each["counts"]["flagged"] for each in desk.get("/v1/rates")["buckets"]) == 1
