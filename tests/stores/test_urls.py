"""Addresses, passwords and TLS."""

import logging
import subprocess
import traceback

import pytest
import redis
from hypothesis import given
from hypothesis import strategies as st

from keepword.core.errors import InputError
from keepword.memory.redis_url import parse
from keepword.memory.store import Scope
from keepword.memory.stores import health
from tests.stores.servers import ACL, Node, free_port, wait_until

SCOPE = Scope("acme", "chat-1")


async def round_trip(store):
    await store.put(SCOPE, "value", b"kept", ttl=60)
    await store.append(SCOPE, "log", [b"kept"], ttl=60, cap=1)
    assert [await store.get(SCOPE, "value")] == (await store.read(SCOPE, "log")).entries == [b"kept"]
    await store.erase(SCOPE)


def test_the_forms_of_a_url():
    assert parse(" REDIS://Cache\n").nodes == (("cache", 6379),)
    assert parse("unix:///run/redis.sock?db=2").db == 2
    assert parse("rediss+cluster://a:7000,[::1]:7001").nodes == (("a", 7000), ("::1", 7001))
    address = parse("redis+sentinel://app:p%2Fw@a,b:5000/chat/3?sentinel_password=s+t")
    assert (address.nodes, address.service, address.db) == ((("a", 26379), ("b", 5000)), "chat", 3)
    assert address.login == {"username": "app", "password": "p/w"}
    assert address.sentinel_login["password"] == "s+t"
    assert "p/w" not in f"{address} {address!r}"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("localhost:6379", "takes redis://"),
        ("redis://:hun/ter2@cache", "percent-encoded"),
        ("redis://:12#ter2@cache", "percent-encoded"),
        ("redis://:hunter2@a,b", "takes redis://"),
        ("redis://cache?password=hunter2", "no options but"),
        ("redis://cache?ssl_ca_certs=ca.pem", "would not use TLS"),
        ("rediss://cache?ssl_ca_certs=missing.pem", "cannot load missing.pem"),
        ("redis+sentinel://:hunter2@cache", "must name the Sentinel service"),
        ("redis+cluster://cache/1", "only database 0"),
    ],
)
def test_a_bad_url_names_the_cause_and_not_the_password(url, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parse(url)
    assert "ter2" not in "".join(traceback.format_exception(caught.value))


@given(st.sampled_from(["redis", "redis+sentinel", "redis+cluster", "unix"]), st.text("a1:/@,?#=&[]%- "))
def test_any_text_is_an_address_or_an_input_error(scheme, rest):
    try:
        address = parse(f"{scheme}://{rest}")
    except InputError:
        return
    assert str(address)


async def test_passwords(folder, connect, caplog, monkeypatch, eventually):
    caplog.set_level(logging.DEBUG)
    with Node(folder, f"user app on >hunter3 {ACL}", "user deaf on >hunter4 ~* +@all", password="hunter2") as node:
        host = f"127.0.0.1:{node.port}"
        await round_trip(await connect(f"redis://app:hunter3@{host}/1"))
        for login, cause in [("", "needs a password"), (":hunter9@", "is wrong"), ("deaf:hunter4@", "ACL")]:
            with pytest.raises(InputError, match=cause) as caught:
                await connect(f"redis://{login}{host}")
            assert "hunter" not in "".join(traceback.format_exception(caught.value))
        monkeypatch.setenv("KEEPWORD_REDIS_PASSWORD", "hunter2")
        await round_trip(store := await connect(node.url))
    await eventually(lambda: not health(store).up)
    assert "is down" in caplog.text
    assert "hunter" not in caplog.text


async def test_the_wrong_kind_of_server_is_named(folder, connect):
    with Node(folder) as plain, Node(folder, "cluster-enabled yes", f"cluster-port {free_port()}") as shard:
        with pytest.raises(InputError, match="is not a Cluster"):
            await connect(plain.url.replace("redis", "redis+cluster"))
        with pytest.raises(InputError, match="is a Cluster node"):
            await connect(shard.url)


async def test_tls_verifies_both_sides(folder, connect, tmp_path):
    key, cert = tmp_path / "key.pem", tmp_path / "cert.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=redis -addext"
    command = [*make.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert]
    subprocess.run(command, check=True, capture_output=True)  # noqa: ASYNC221
    tls = [f"tls-cert-file {cert}", f"tls-key-file {key}", f"tls-ca-cert-file {cert}"]
    files = f"ssl_ca_certs={cert}&ssl_certfile={cert}&ssl_keyfile={key}"
    with Node(folder, tls=tls) as node:
        await round_trip(await connect(f"rediss://127.0.0.1:{node.port}?{files}"))
        for url in (f"rediss://127.0.0.1:{node.port}", f"rediss://localhost:{node.port}?{files}"):
            with pytest.raises(InputError, match="certificate is not trusted"):
                await connect(url)
        await round_trip(await connect(f"rediss://localhost:{node.port}?{files}&ssl_check_hostname=false"))
        watching = [f"sentinel monitor chat 127.0.0.1 {node.port} 1", "tls-replication yes"]
        with Node(folder, *watching, sentinel=True, password="watch", tls=tls) as sentinel:
            url = f"rediss+sentinel://127.0.0.1:{sentinel.port}/chat?{files}&sentinel_password=watch"
            await round_trip(await connect(url))
    sharding = ["cluster-enabled yes", f"cluster-port {free_port()}", "tls-cluster yes", "unixsocket sock"]
    with Node(folder, *sharding, "cluster-announce-ip 127.0.0.1", tls=tls) as shard:
        with redis.Redis(unix_socket_path=str(shard.folder / "sock"), protocol=2) as admin:
            wait_until(lambda: admin.execute_command("CLUSTER ADDSLOTSRANGE", 0, 16383), "the socket")
            wait_until(lambda: admin.cluster("info")["cluster_state"] == "ok", "the Cluster")
        await round_trip(await connect(f"rediss+cluster://127.0.0.1:{shard.port}?{files}"))
