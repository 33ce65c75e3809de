"""Real Redis servers on loopback, alone, under Sentinel and as a Cluster, that can be frozen, killed and restarted."""

import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

PATIENCE = 60
SERVICE = "chat"
ACL = (
    "~keepword:* &keepword:* +eval +select +subscribe +publish +ping +time +get +set +unlink +xadd +xrange "
    "+zadd +zscore +zrange +zremrangebyscore +pexpire +pexpireat +pttl"
)
"""As in docs/deployment.md."""
CLUSTER_ACL = f"{ACL} +command +cluster|slots +asking"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(redis.RedisError, OSError):
            if found := condition():
                return found
        time.sleep(0.05)
    raise TimeoutError(f"gave up waiting for {what}")


class Node:
    def __init__(self, folder, *config, sentinel=False, password=None, tls=None):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.folder = folder / str(self.port)
        self.folder.mkdir()
        lines = ["bind 127.0.0.1", 'save ""', "repl-diskless-sync-delay 0"][: 1 if sentinel else None]
        lines += [f"requirepass {password}"] if password else []
        lines += [f"tls-port {self.port}", "port 0", *tls] if tls else [f"port {self.port}"]
        (self.folder / "redis.conf").write_text("\n".join([*lines, *config, ""]))
        self._command = ["redis-server", "redis.conf", *["--sentinel"] * sentinel]
        self.client = redis.Redis("127.0.0.1", self.port, password=password, protocol=2, retry=Retry(NoBackoff(), 1))

    def start(self):
        self.process = subprocess.Popen(self._command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_until(lambda: socket.create_connection(("127.0.0.1", self.port)).close() is None, "Redis to listen")
        return self

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def follows(self):
        return self.client.info("replication").get("master_link_status") == "up"

    __enter__ = start

    def __exit__(self, *_):
        self.client.close()
        self.kill()


@contextmanager
def sentinel_service(folder, *, sentinels=1, down_after_ms=1000, password=None):
    """Yields the URL, the primary, its replica and the Sentinels."""
    with ExitStack() as stack:
        auth = [f"masterauth {password}"] if password else []
        primary = stack.enter_context(Node(folder, *auth, password=password))
        replica = stack.enter_context(Node(folder, f"replicaof 127.0.0.1 {primary.port}", *auth, password=password))
        wait_until(replica.follows, "the replica to sync")
        config = [
            f"sentinel monitor {SERVICE} 127.0.0.1 {primary.port} {sentinels // 2 + 1}",
            f"sentinel down-after-milliseconds {SERVICE} {down_after_ms}",
            f"sentinel failover-timeout {SERVICE} 3000",
            *([f"sentinel auth-pass {SERVICE} {password}"] if password else []),
        ]
        watchers = [stack.enter_context(Node(folder, *config, sentinel=True)) for _ in range(sentinels)]

        def knows_all(watcher):
            replicas = watcher.client.sentinel_slaves(SERVICE)
            others = watcher.client.sentinel_sentinels(SERVICE)
            return len(others) == sentinels - 1 and replicas and replicas[0]["master-link-status"] == "ok"

        wait_until(lambda: all(map(knows_all, watchers)), "the Sentinels to find each other and the replica")
        hosts = ",".join(f"127.0.0.1:{watcher.port}" for watcher in watchers)
        yield f"redis+sentinel://{f':{password}@' if password else ''}{hosts}/{SERVICE}", primary, replica, watchers


@contextmanager
def cluster(folder, *, node_timeout_ms=1000):
    """Yields the URL, which names only the first primary; three primaries; and a replica of the first."""
    with ExitStack() as stack:
        buses = [free_port() for _ in range(4)]
        config = ["cluster-enabled yes", f"cluster-node-timeout {node_timeout_ms}", "cluster-replica-validity-factor 0"]
        config.append(f"user app on >hunter2 {CLUSTER_ACL}")
        nodes = [stack.enter_context(Node(folder, *config, f"cluster-port {bus}")) for bus in buses]
        *primaries, replica = nodes
        for index, node in enumerate(primaries):
            node.client.execute_command("CLUSTER ADDSLOTSRANGE", index * 16384 // 3, (index + 1) * 16384 // 3 - 1)
            node.client.execute_command("CLUSTER SET-CONFIG-EPOCH", index + 1)
        for index, node in enumerate(nodes):
            for other, bus in zip(nodes[:index], buses, strict=False):
                node.client.execute_command("CLUSTER MEET", "127.0.0.1", other.port, bus)
        first = primaries[0].client.execute_command("CLUSTER MYID")
        wait_until(lambda: replica.client.execute_command("CLUSTER REPLICATE", first), "the nodes to meet")

        def settled(node):
            roles = [peer["flags"] for peer in node.client.cluster("nodes").values()]
            return node.client.cluster("info")["cluster_state"] == "ok" and any("slave" in role for role in roles)

        wait_until(lambda: replica.follows() and all(map(settled, nodes)), "the Cluster to form")
        yield f"redis+cluster://app:hunter2@127.0.0.1:{primaries[0].port}", primaries, replica
