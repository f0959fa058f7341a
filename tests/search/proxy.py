"""A proxy on loopback that asks for a password, and answers every other request with 429."""

import base64
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import urllib3


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        proxy, body = self.server, self.rfile.read(int(self.headers["Content-Length"] or 0))
        if self.headers["Authorization"] != proxy.authorization:
            return self.send_error(401)
        if proxy.turned_away == proxy.passed_on:
            proxy.turned_away += 1
            return self.send_error(429)
        proxy.passed_on += 1
        headers = {"Content-Type": self.headers["Content-Type"]}
        answer = urllib3.request(self.command, proxy.target + self.path, body=body, headers=headers)
        self.send_response(answer.status)
        self.end_headers()
        return self.wfile.write(answer.data)

    do_PUT = do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def busy_proxy(target, credentials):
    with HTTPServer(("127.0.0.1", 0), Handler) as proxy:
        vars(proxy).update(
            url=f"http://127.0.0.1:{proxy.server_port}",
            target=target,
            authorization=f"Basic {base64.b64encode(credentials.encode()).decode()}",
            turned_away=0,
            passed_on=0,
        )
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
