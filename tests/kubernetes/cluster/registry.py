"""A stand-in for a private registry: it has one image, and gives it to one user."""

import base64
import http.server

from . import images
from .network import CONTROL_PLANE, listening

PORT = 5000
ADDRESS = f"{CONTROL_PLANE}:{PORT}"
USER, PASSWORD = "puller", "open-sesame"
HOSTS_FILE = f'[host."http://{ADDRESS}"]\n'  # without it, containerd would ask for TLS


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        expected = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        if self.headers["Authorization"] != f"Basic {expected}":
            return self.answer(401, {"WWW-Authenticate": 'Basic realm="registry"'})
        image = self.server.image
        folder, _, name = self.path.partition("?")[0].rpartition("/")
        digest = image.manifest["digest"] if name == "1" else name
        if not folder.startswith("/v2/team/private/") or digest not in image.blobs:
            return self.answer(404, {})
        headers = {"Content-Type": image.manifest["mediaType"], "Docker-Content-Digest": digest}
        return self.answer(200, headers, image.blobs[digest])

    def answer(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


def serving():
    return listening(PORT, Handler, image=images.bare(f"{ADDRESS}/team/private:1"))
