import signal
import subprocess
import sys
from pathlib import Path

from tests.proxy.chats import http


def test_the_demo_leaves_the_console_open_with_findings_in_it():
    command = [Path(sys.executable).with_name("keepword"), "demo", "--console"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            url, _, token = next(line for line in demo.stdout if "#token=" in line).strip().partition("#token=")
            assert "Keepword" in http.get(url).text
            feed = http.get(f"{url}v1/verdicts", headers={"authorization": f"Bearer {token}"}).json()
        finally:
            demo.send_signal(signal.SIGINT)
    assert {row["outcome"] for row in feed["verdicts"]} >= {"pass", "flagged", "repaired", "blocked"}
    assert demo.returncode == 0
