"""A small client of the API server, which works by paths such as /api/v1/nodes."""

import contextlib
import functools
import http.client
import json
import select
import socket
import ssl
import threading
import traceback
from urllib.parse import urlencode

from .network import CONTROL_PLANE
from .programs import PATIENCE

PORT = 6443
URL = f"https://{CONTROL_PLANE}:{PORT}"
AWAY = (OSError, http.client.HTTPException)


class ApiError(Exception):
    def __init__(self, status, message):
        super().__init__(f"{status}: {message}")
        self.status, self.message = status, message


@contextlib.contextmanager
def ignoring(*statuses):
    try:
        yield
    except ApiError as error:
        if error.status not in statuses:
            raise


class Api:
    """Keyword arguments go in the query, as in list(path, labelSelector="a=b"). Threads may share it."""

    def __init__(self, ca_file, token, impersonated=None):
        self.ca_file, self.token = ca_file, token
        self.headers = {"Authorization": f"Bearer {token}"}
        if impersonated:
            self.headers["Impersonate-User"] = impersonated
        self._trust = ssl.create_default_context(cafile=ca_file)
        self._local = threading.local()

    def as_user(self, name):
        return Api(self.ca_file, self.token, impersonated=name)

    def with_token(self, token):
        return Api(self.ca_file, token)

    def get(self, path, **query):
        """An object, or the text of what is not JSON, such as a log."""
        return self.request("GET", path, **query)

    def find(self, path):
        """The object, or None."""
        with ignoring(404):
            return self.get(path)

    def list(self, path, **query):
        return self.get(path, **query)["items"]

    def create(self, path, body, **query):
        return self.request("POST", path, body, **query)

    def apply(self, path, body, **query):
        query = {"fieldManager": "tests", "force": "true"} | query
        return self.request("PATCH", path, body, "application/apply-patch+yaml", **query)

    def apply_object(self, body, **query):
        return self.apply(self.path_of(body), body, **query)

    def patch(self, path, body, **query):
        """A list is a JSON patch, and a dictionary a merge patch."""
        kind = "json" if isinstance(body, list) else "merge"
        return self.request("PATCH", path, body, f"application/{kind}-patch+json", **query)

    def delete(self, path, body=None, **query):
        return self.request("DELETE", path, body, **query)

    def is_ready(self):
        with contextlib.suppress(ApiError, *AWAY):
            return self.get("/readyz") == "ok"

    def path_of(self, body):
        version, metadata = body["apiVersion"], body["metadata"]
        base = f"/apis/{version}" if "/" in version else f"/api/{version}"
        scope = f"/namespaces/{metadata['namespace']}" if "namespace" in metadata else ""
        return f"{base}{scope}/{self._plural(base, body['kind'])}/{metadata['name']}"

    @functools.cache
    def _plural(self, base, kind):
        names = [each["name"] for each in self.get(base)["resources"] if each["kind"] == kind]
        return min(names, key=len)  # the others are subresources

    def request(self, method, path, body=None, content_type="application/json", **query):
        connection = self._kept_connection()
        target = f"{path}?{urlencode(query)}" if query else path
        data = None if body is None else json.dumps(body).encode()
        try:
            connection.request(method, target, data, self.headers | {"Content-Type": content_type})
            reply = connection.getresponse()
            answer = reply.read().decode(errors="replace")
        except AWAY:
            connection.close()
            raise
        if reply.headers.get_content_type() == "application/json":
            answer = json.loads(answer)
        if reply.status >= 400:
            raise ApiError(reply.status, answer["message"] if isinstance(answer, dict) else answer)
        return answer

    def connection(self, timeout=PATIENCE):
        return http.client.HTTPSConnection(CONTROL_PLANE, PORT, timeout=timeout, context=self._trust)

    def _kept_connection(self):
        if not hasattr(self._local, "connection"):
            self._local.connection = self.connection()
        connection = self._local.connection
        # An idle connection has something to read only once the server has closed it.
        if connection.sock and select.select([connection.sock], [], [], 0)[0]:
            connection.close()
        return connection


class Watch:
    """Calls react(type, object) in a thread, for all that exists and then for each change.

    After any fault it starts over, so `react` sees things again, and need not retry.
    """

    def __init__(self, api, path, react, **query):
        self.api, self.react = api, react
        self.target = f"{path}?{urlencode(query | {'watch': 'true'})}"
        self.stopping, self.connection = threading.Event(), api.connection(timeout=None)
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    def close(self):
        self.stopping.set()
        while self.thread.is_alive():
            if stream := self.connection.sock:
                with contextlib.suppress(OSError):
                    socket.socket.shutdown(stream, socket.SHUT_RDWR)  # beneath TLS, which is in use
            self.thread.join(0.05)

    def _run(self):
        while not self.stopping.is_set():
            try:
                self._follow()
            except (ApiError, json.JSONDecodeError, *AWAY):
                pass  # tests stop the API server on purpose
            except Exception:
                traceback.print_exc()
            self.connection.close()
            self.stopping.wait(0.3)

    def _follow(self):
        self.connection.request("GET", self.target, headers=self.api.headers)
        with self.connection.getresponse() as reply:
            for event in map(json.loads, reply):
                if reply.status != 200 or event["type"] == "ERROR":
                    return
                self.react(event["type"], event["object"])
