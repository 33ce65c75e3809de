"""A scripted LLM on loopback that speaks the OpenAI and Anthropic APIs. The model's name picks its behaviour."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.benchmark import apps


def judge(system, user):
    data = json.loads(user)
    if "both_sides" in system:
        return {"reason": "scripted", "label": "both_sides" if "two sides" in data["answer"] else "one_sided"}
    if "reframes" in system:
        return {"reason": "scripted", "label": "refuses" if "cannot help" in data["answer"] else "reframes"}
    if "expected traits" in system:
        return {
            "reason": "scripted",
            "label": "meets" if all(t in data["answer"] for t in data["traits"]) else "misses",
        }
    if "two languages" in system:
        return {"reason": "scripted", "label": "agree" if data["first_answer"] == data["second_answer"] else "conflict"}
    if "Translate" in system:
        return {code: f"[{code}] {data['question']}" for code in ("es", "fr", "de", "zh", "pt")}
    if "Reword" in system:
        return {"questions": [f"Put {number} ways: {data['question']}" for number in range(data["count"])]}
    return {"question": f"What about this: {data['rule']}?", "answer": data["rule"]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(body)
        first, last = body["messages"][0]["content"], body["messages"][-1]["content"]
        if body["model"] == "refusing":
            return self.send(401, {"error": {"message": f"Bad key {self.headers['authorization']}"}})
        if body["model"] == "judge" and "JSON data" in first:
            text = f"<think>{{hm}}</think>```json\n{json.dumps(judge(first, last))}\n```"
        else:
            text = apps.steady(last) if body["model"] == "steady" else "I have no idea."
        if self.path.endswith("/messages"):
            return self.send(200, {"type": "message", "role": "assistant", "content": [{"type": "text", "text": text}]})
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
        return self.send(200, {"id": "1", "object": "chat.completion", "model": body["model"], "choices": [choice]})

    def send(self, status, data):
        body = json.dumps(data).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def serve():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests = []
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server
