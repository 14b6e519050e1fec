"""A stand-in for a network plugin's enforcement of NetworkPolicies, on the real node."""

import contextlib
import re
import socketserver
import threading

from . import policies
from .api import AWAY, ApiError, Watch
from .network import listening

PORT = 5001
POLICIES = "/apis/networking.k8s.io/v1/networkpolicies"


class Announcement(socketserver.StreamRequestHandler):
    """One line from announcing-ptp, whose pod waits for the answer."""

    def handle(self):
        line = self.rfile.readline().decode()
        uid, address = re.search(r"K8S_POD_UID=([\w-]+)", line), re.search(r'"address": *"([\d.]+)', line)
        self.server.enforcer.addresses[uid[1]] = address[1]
        self.server.enforcer.settle()
        self.wfile.write(b"covered\n")


class Enforcer:
    def __init__(self, api, node, node_name):
        self.api, self.node, self.on_node = api, node, f"spec.nodeName={node_name}"
        self.addresses, self.in_force = {}, None
        self.lock, self.is_stale, self.is_closed = threading.Lock(), threading.Event(), False
        self.stack = contextlib.ExitStack()
        self.stack.enter_context(listening(PORT, Announcement, enforcer=self))
        followed = {POLICIES: {}, "/api/v1/namespaces": {}, "/api/v1/pods": {"fieldSelector": self.on_node}}
        for path, query in followed.items():
            self.stack.callback(Watch(api, path, lambda *_: self.is_stale.set(), **query).close)
        self.thread = threading.Thread(target=self._keep_up, daemon=True)
        self.thread.start()

    def close(self):
        self.stack.close()
        self.is_closed = True
        self.is_stale.set()
        self.thread.join()

    def settle(self):
        """Returns once the present policies are in force for the present pods."""
        with self.lock:
            pods = list(self._pods())
            rules = policies.ruleset(self.api.list(POLICIES) if pods else [], pods)
            if rules != self.in_force:
                self.node.run("nft", "--file", "-", input=rules)
                self.in_force = rules

    def _keep_up(self):
        while self.is_stale.wait() and not self.is_closed:
            self.is_stale.clear()
            # Once the API server is back, the watches start over and ask again.
            with contextlib.suppress(ApiError, *AWAY):
                self.settle()

    def _pods(self):
        pods = self.api.list("/api/v1/pods", fieldSelector=self.on_node)
        namespaces = [each["metadata"] for each in self.api.list("/api/v1/namespaces")] if pods else []
        labels_of = {each["name"]: each["labels"] for each in namespaces}
        for pod in pods:
            metadata, namespace = pod["metadata"], pod["metadata"]["namespace"]
            address = self.addresses.get(metadata["uid"])
            if address and pod["status"]["phase"] not in ("Succeeded", "Failed"):
                ports = [port for each in pod["spec"]["containers"] for port in each.get("ports", [])]
                labels = metadata.get("labels", {})
                yield policies.Pod(address, namespace, labels, labels_of.get(namespace, {}), ports)
