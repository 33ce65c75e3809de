"""A real Prometheus on loopback, with the shipped alert rules and the dashboard's queries."""

import json
import math
import re
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from tests.stores.servers import free_port, wait_until

DEPLOY = Path(__file__).parents[2] / "deploy"
PENDING = "3s"


def dashboard_queries():
    """With Grafana's variables filled in."""
    panels = json.loads((DEPLOY / "grafana/dashboard.json").read_text())["panels"]
    return [
        re.sub(r"\$__\w+", "5m", target["expr"]).replace("$job", ".+")
        for panel in panels
        for target in panel["targets"]
    ]


class Prometheus:
    def __init__(self, http):
        self._http = http

    def values(self, query):
        with suppress(httpx2.TransportError):
            if (answer := self._http.get("/api/v1/query", params={"query": query})).status_code != 503:
                return answer.raise_for_status().json()["data"]["result"]
        return []

    def without_data(self):
        def has_data(query):
            return any(not math.isnan(float(series["value"][1])) for series in self.values(query))

        return [query for query in dashboard_queries() if not has_data(query)]

    def firing(self):
        return {series["metric"]["alertname"] for series in self.values('ALERTS{alertstate="firing"}')}


@contextmanager
def prometheus(folder, ops_url):
    """It has scraped `ops_url` once. The rules are as shipped, but for how long an alert is pending."""
    rules = (DEPLOY / "prometheus/alerts.yaml").read_text()
    (folder / "alerts.yaml").write_text(re.sub(r"for: \d+m", f"for: {PENDING}", rules))
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["alerts.yaml"],
        "scrape_configs": [{"job_name": "keepword", "static_configs": [{"targets": [ops_url.split("//")[1]]}]}],
    }
    (folder / "prometheus.yaml").write_text(json.dumps(config))
    address = f"127.0.0.1:{free_port()}"
    command = ["prometheus", "--config.file=prometheus.yaml", "--storage.tsdb.path=data"]
    with (
        subprocess.Popen(
            [*command, f"--web.listen-address={address}"], cwd=folder, stderr=subprocess.DEVNULL
        ) as process,
        httpx2.Client(base_url=f"http://{address}", trust_env=False, timeout=60) as http,
    ):
        try:
            server = Prometheus(http)
            wait_until(lambda: server.values("keepword_workers"), "the first scrape")
            yield server
        finally:
            process.kill()
