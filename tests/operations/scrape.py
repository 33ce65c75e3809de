"""Reads a proxy's `/metrics`."""

from prometheus_client.parser import text_string_to_metric_families

from tests.proxy.chats import http


class Scrape:
    def __init__(self, ops_url):
        self.text = http.get(f"{ops_url}/metrics", headers={"connection": "close"}).raise_for_status().text
        self.samples = [sample for family in text_string_to_metric_families(self.text) for sample in family.samples]

    def __call__(self, name, **labels):
        """The sum of the series of `keepword_NAME` that have these labels."""
        found = [s.value for s in self.samples if s.name == f"keepword_{name}" and labels.items() <= s.labels.items()]
        assert found, f"there is no keepword_{name} with {labels}"
        return sum(found)
