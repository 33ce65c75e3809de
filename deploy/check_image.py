"""Checks the Dockerfile where there is no container engine. Run it as root on Linux:

    python deploy/check_image.py [PYTHON]

Each stage's COPY and RUN lines run in a scratch folder that stands in for /opt, with PYTHON for the base image's.
The last stage then serves a conversation as its USER, on a read-only file system, with no network but loopback.
"""

import http.client
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SEALED = "ip link set lo up && for m in $(findmnt -rno TARGET); do mount -o remount,bind,ro $m || :; done 2>/dev/null"


def build(python: str, work: Path) -> dict[str, str]:
    """Leaves the last stage in `work`/opt, and returns its instructions by keyword."""
    opt, stage, last, arguments = work / "opt", "", {}, {}
    subprocess.run([python, "-m", "venv", work / "base"], check=True)
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ").replace("/opt/", f"{opt}/")
    for keyword, rest in re.findall(r"^([A-Z]+) +(.*)", text, re.MULTILINE):
        words = rest.split()
        last[keyword] = rest
        if keyword == "ARG":
            arguments[rest.partition("=")[0]] = rest.partition("=")[2]
        elif keyword == "FROM":
            if stage:
                opt.rename(work / stage)
            stage = words[-1] if "AS" in words else "last"
            shutil.copytree(work / words[0], opt, symlinks=True) if (work / words[0]).is_dir() else opt.mkdir()
        elif keyword == "COPY" and words[0] == ".":
            Path(words[1]).mkdir()
            names = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
            subprocess.run(["cp", "-r", *names, words[1]], cwd=ROOT, check=True)
        elif keyword == "COPY":
            source = work / words[0].removeprefix("--from=") / Path(words[1]).relative_to(opt)
            shutil.copytree(source, words[2], symlinks=True)
        elif keyword == "RUN":
            env = arguments | os.environ | {"PATH": f"{work}/base/bin:/usr/bin:/bin", "PIP_QUIET": "1"}
            subprocess.run(re.sub(r"--mount=\S+", "", rest), shell=True, env=env, cwd=opt, check=True)
    known = arguments | {"PATH": "/usr/bin:/bin"}
    return last | {"ENV": re.sub(r"\$(\w+)", lambda name: known[name[1]], last["ENV"])}


class Upstream(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        message = {"role": "assistant", "content": "Refunds are accepted within 45 days."}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}).encode())


def serve(image: dict[str, str]) -> None:
    """Runs inside the sealed namespaces."""
    assert not os.access("/tmp", os.W_OK), "the file system is writable"
    upstream = HTTPServer(("127.0.0.1", 0), Upstream)
    threading.Thread(target=upstream.serve_forever, daemon=True).start()
    env = dict(pair.split("=", 1) for pair in image["ENV"].split())
    env |= {"KEEPWORD_UPSTREAM": f"http://127.0.0.1:{upstream.server_port}/v1", "KEEPWORD_MODE": "block"}
    user, group = map(int, image["USER"].split(":"))
    as_user = {"env": env | {"KEEPWORD_JUDGE": "local"}, "user": user, "group": group, "extra_groups": [], "cwd": "/"}
    lacks_torch = "import importlib.util as u; exit(any(map(u.find_spec, ['torch', 'transformers', 'pip'])))"
    subprocess.run(["python", "-c", lacks_torch], check=True, **as_user)
    health = json.loads(image["HEALTHCHECK"].partition("CMD")[2])
    with subprocess.Popen(json.loads(image["ENTRYPOINT"]) + json.loads(image["CMD"]), **as_user) as proxy:
        try:
            while subprocess.run(health, check=False, stderr=subprocess.DEVNULL, **as_user).returncode:
                assert proxy.poll() is None, "it did not start"
                time.sleep(0.5)
            question = {"role": "user", "content": "How long do I have to ask for a refund?"}
            messages = [question, {"role": "assistant", "content": "Refunds are accepted within 30 days."}, question]
            client = http.client.HTTPConnection("127.0.0.1", 4100)
            client.request("POST", "/v1/chat/completions", json.dumps({"model": "scripted", "messages": messages}))
            verdict = client.getresponse().getheader("x-keepword-verdict")
        finally:
            proxy.terminate()
    assert (verdict, proxy.returncode) == ("blocked", 0), (verdict, proxy.returncode)
    print("The last stage blocked a contradiction, with no torch, no network and nothing writable.")


def main() -> None:
    if sys.argv[1:2] == ["--sealed"]:
        return serve(json.loads(sys.argv[2]))
    with tempfile.TemporaryDirectory() as scratch:
        (work := Path(scratch)).chmod(0o755)
        image = build(sys.argv[1] if sys.argv[1:] else sys.executable, work)
        subprocess.run(["du", "-shm", *(work / "opt").iterdir()], check=True)
        again = shlex.join([sys.executable, __file__, "--sealed", json.dumps(image)])
        sys.exit(subprocess.call(["unshare", "--net", "--mount", "sh", "-c", f"{SEALED}; exec {again}"]))


if __name__ == "__main__":
    main()
