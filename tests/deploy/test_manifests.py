"""The files in deploy/, through the tools that read them."""

import os
import re
import shutil
import subprocess
import tomllib

import pytest
import typer
import yaml

from keepword.commands import serve
from keepword.policies.schema import Policy
from tests.deploy.prometheus import DEPLOY

CHART = DEPLOY / "helm/keepword"
RULES = DEPLOY / "prometheus/alerts.yaml"
NEEDED = "image.repository=keepword,upstream=http://llm/v1,secret=keepword,tenant=chat,redis.url=redis://redis"


def run(program, *arguments, check=True, **env):
    if not shutil.which(program):
        pytest.skip(f"{program} is not on PATH")
    done = subprocess.run([program, *arguments], capture_output=True, text=True, env=os.environ | env, check=False)
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done


def by_kind(text):
    return {document["kind"]: document for document in yaml.safe_load_all(text) if document}


def chart(*more):
    return by_kind(run("helm", "template", "chat", CHART, "--set", NEEDED, *more).stdout)


def variables(container):
    return {each["name"]: each.get("value") for each in container["env"]}


@pytest.fixture(scope="module")
def known_variables():
    app = typer.Typer()
    serve.register(app)
    return {option.envvar for option in typer.main.get_command(app).params}


def test_the_alerts_fire_when_they_should():
    run("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yaml")
    run("promtool", "test", "rules", DEPLOY / "prometheus/alerts_test.yaml")


def test_every_alert_has_a_case_and_a_runbook_entry():
    cases = (DEPLOY / "prometheus/alerts_test.yaml").read_text()
    runbook = (DEPLOY.parent / "docs/monitoring.md").read_text()
    for rule in yaml.safe_load(RULES.read_text())["groups"][0]["rules"]:
        assert f"alertname: {rule['alert']}\n" in cases
        assert f"### {rule['alert']}\n" in runbook
        assert rule["annotations"]["runbook"] == f"docs/monitoring.md#{rule['alert'].lower()}"


@pytest.mark.parametrize("kind", ["sidecar", "gateway"])
def test_a_pod_is_locked_down_and_sets_only_what_serve_reads(kind, known_variables):
    objects = by_kind(run("kustomize", "build", DEPLOY / "sidecar").stdout) if kind == "sidecar" else chart()
    pod = objects["Deployment"]["spec"]["template"]["spec"]
    [container] = pod.get("initContainers") or pod["containers"]
    assert variables(container).keys() <= known_variables
    assert variables(container)["KEEPWORD_TENANT"]
    assert variables(container).get("KEEPWORD_HOST") == ("127.0.0.1" if kind == "sidecar" else None)
    assert container.get("restartPolicy") == ("Always" if kind == "sidecar" else None)
    assert container["securityContext"]["readOnlyRootFilesystem"]
    assert pod["securityContext"]["runAsNonRoot"]
    assert pod["enableServiceLinks"] is False
    assert Policy(**yaml.safe_load(objects["ConfigMap"]["data"]["policy.yaml"])).mode == "monitor"


def test_the_chart_renders_every_part():
    run("helm", "lint", "--strict", CHART, "--set", NEEDED)
    objects = chart("--set", "monitoring.podMonitor=true", "--set-file", f"monitoring.rules={RULES}")
    assert objects["PrometheusRule"]["spec"] == yaml.safe_load(RULES.read_text())
    assert "replicas" not in objects["Deployment"]["spec"], "an upgrade would undo the autoscaler's work"
    assert objects["HorizontalPodAutoscaler"]["spec"]["scaleTargetRef"]["name"] == "chat-keepword"
    labels = objects["Deployment"]["spec"]["template"]["metadata"]["labels"].items()
    for kind, field in (
        ("PodMonitor", "selector"),
        ("PodDisruptionBudget", "selector"),
        ("NetworkPolicy", "podSelector"),
    ):
        assert objects[kind]["spec"][field]["matchLabels"].items() <= labels


def test_values_arrive_as_they_were_written(tmp_path):
    rule = 'Say "no" to {{ braces }}: always.'
    env = {"KEEPWORD_MAX_MESSAGES": 2_000_000, "KEEPWORD_LINGER_SECONDS": 0, "KEEPWORD_LLM_EXTRACTION": False}
    (tmp_path / "values.yaml").write_text(
        yaml.dump({"policy": {"rules": [rule], "ttl": 2_592_000}, "env": env, "networkPolicy": {"operators": []}})
    )
    objects = chart("--values", tmp_path / "values.yaml")
    policy = Policy(**yaml.safe_load(objects["ConfigMap"]["data"]["policy.yaml"]))
    assert (policy.rules, policy.ttl) == ((rule,), 2_592_000)
    found = variables(objects["Deployment"]["spec"]["template"]["spec"]["containers"][0])
    assert [found[name] for name in env] == ["2000000", "0", "false"]
    assert [rule["ports"] for rule in objects["NetworkPolicy"]["spec"]["ingress"]] == [[{"port": "http"}]]


@pytest.mark.parametrize(
    ("values", "advice"),
    [
        ("workers=1", "image.repository; set upstream.*set secret.*set redis.url.*tenantPerKey"),
        (f"{NEEDED},redis.url=redis://:hunter2@redis", "move the password"),
        (f"{NEEDED},tenantPerKey=true", "either tenant"),
    ],
)
def test_bad_values_are_reported_together(values, advice):
    assert re.search(advice, run("helm", "template", CHART, "--set", values, check=False).stderr)


def test_compose_is_valid_and_publishes_only_on_loopback(known_variables):
    env = {"KEEPWORD_UPSTREAM": "http://llm/v1", "KEEPWORD_OPS_TOKEN": "secret"}
    services = yaml.safe_load(run("docker-compose", "-f", DEPLOY / "compose.yaml", "config", **env).stdout)["services"]
    assert services["keepword"]["environment"].keys() <= known_variables
    for service in services.values():
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", ()))
        assert all((DEPLOY / each["source"]).exists() for each in service.get("volumes", ()) if each["type"] == "bind")


def test_the_image_sets_only_what_serve_reads_and_gets_every_package(known_variables):
    root = DEPLOY.parent
    assert set(re.findall(r"KEEPWORD_\w+", (root / "Dockerfile").read_text())) <= known_variables
    folders = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"].values()
    assert {f"!{folder}" for folder in folders} <= set((root / ".dockerignore").read_text().split())
