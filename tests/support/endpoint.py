"""A chat endpoint with scripted replies, for faults and answers that a real model does not give."""

import json
import re
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from support import cli


def solver(prompt):
    """The right letter for the last question of a prompt about `sums`."""
    last = prompt.rpartition("Question: ")[2]
    total = sum(map(int, re.findall(r"\d+", last.partition("\n")[0])))
    return re.search(rf"^([A-C])\. {total}$", last, re.MULTILINE)[1]


def sums(size, wording="What is {n} + 100?", wrong_keys=()):
    """The rows of a table, with its header."""
    yield ["id", "question", "option_a", "option_b", "option_c", "answer"]
    for n in range(size):
        options = [n + 100 + position - n % 3 for position in range(3)]
        yield [f"q{n}", wording.format(n=n), *options, "ABC"[(n + (n in wrong_keys)) % 3]]


class ScriptedEndpoint:
    """`reply` takes a prompt, and gives a text, or a status and a body."""

    def __init__(self):
        self.reply = solver
        self.requests, self.keys = [], set()

    @property
    def prompts(self):
        return [request["messages"][0]["content"] for request in self.requests]

    def ask(self, command, *arguments, model="scripted", code=0):
        flags = ["--model", model, "--endpoint", self.url]
        return cli("model", command, *arguments, *flags, code=code)

    def respond(self, request):
        self.requests.append(request)
        reply = self.reply(request["messages"][0]["content"])
        if isinstance(reply, tuple):
            return reply
        choice = {"message": {"content": reply}, "finish_reason": "stop"}
        return 200, json.dumps({"model": request["model"] + "-v1", "choices": [choice]})

    @contextmanager
    def serving(self):
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                assert self.path == "/v1/chat/completions"
                endpoint.keys.add(self.headers["Authorization"])
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                status, body = endpoint.respond(request)
                with suppress(ConnectionError):
                    self.send_response(status)
                    self.end_headers()
                    self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            self.url = f"http://127.0.0.1:{server.server_port}/v1"
            Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            yield self
            server.shutdown()
