"""The cluster's addresses. They exist only in network namespaces that the tests made."""

import contextlib
import json
import socketserver
import threading
from pathlib import Path

from .programs import run

CONTROL_PLANE, NODE = "10.165.0.1", "10.165.0.2"
SERVICES, API_SERVICE = "10.166.0.0/24", "10.166.0.1"
PODS = "10.167.0.0/22"
SIMULATED_PODS, SIMULATED_NODES = "10.168.0.0/16", "10.169.0.0/16"  # nothing routes to these


def ip(*lines, within=()):
    run(*within, "ip", "-batch", "-", input="\n".join(lines))


def is_private():
    """Whether this network namespace leads nowhere. The cluster's parts trust whoever reaches them."""
    # The kernel shows this setting in the machine's first namespace alone.
    if Path("/proc/sys/net/core/netdev_max_backlog").exists():
        return False
    links = json.loads(run("ip", "-json", "link", "show", "up"))
    return [link.get("ifname") for link in links if link] == ["lo"]


@contextlib.contextmanager
def control_plane_address():
    if not is_private():
        raise RuntimeError("the cluster needs a network namespace of its own: use scripts/test")
    ip(f"address add {CONTROL_PLANE}/32 dev lo")
    try:
        yield
    finally:
        ip(f"address delete {CONTROL_PLANE}/32 dev lo")


@contextlib.contextmanager
def link_to_node(process_id, within):
    """Joins that process's network to ours, and routes pods' and services' addresses to it."""
    ip(
        f"link add node up type veth peer name uplink netns {process_id}",
        f"address add {CONTROL_PLANE}/24 dev node",
    )
    try:
        ip(
            "link set lo up",
            "link set uplink up",
            f"address add {NODE}/24 dev uplink",
            f"route add default via {CONTROL_PLANE}",
            within=within,
        )
        ip(f"route add {PODS} via {NODE}", f"route add {SERVICES} via {NODE}")
        yield
    finally:
        ip("link delete node")


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True


@contextlib.contextmanager
def listening(port, handler, **attributes):
    """Serves in threads, where the node can reach it. Handlers find `attributes` on their server."""
    with Server((CONTROL_PLANE, port), handler) as server:
        vars(server).update(attributes)
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
