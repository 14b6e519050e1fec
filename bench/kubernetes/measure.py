"""How fast 30% shares are bound by kube-scheduler alone, and through Tenure, on the same cluster."""

import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from campus import BARE, HAMI, Campus
from cluster import Cluster
from cluster.api import Watch

TARGET = 2
CLIENTS = 8
PATIENCE = 900
CLAIMS = "/apis/resource.k8s.io/v1/namespaces/{}/resourceclaims"
PODS = "/api/v1/namespaces/{}/pods"
SITE = f"""
pools: [{{name: bench, gpu_sharing: any, grace: 1s}}]
groups: [{{name: lab}}]
projects: [{{name: lab, group: lab}}]
images: {{default: "{BARE}"}}
"""


def until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"gave up waiting for {what}")
        time.sleep(0.2)


@dataclass
class Side:
    namespace: str
    submit: Callable[[int], object]
    withdraw: Callable[[object], None]


def scheduler_alone(cluster: Cluster) -> Side:
    api, pods, claims = cluster.api, PODS.format("default"), CLAIMS.format("default")
    share = {"deviceClassName": HAMI, "capacity": {"requests": {"cores": "30", "memory": "24Gi"}}}
    size = {"cpu": "1", "memory": "1Gi"}

    def submit(number: int) -> str:
        named = {"metadata": {"name": f"share-{number}"}}
        api.create(claims, named | {"spec": {"devices": {"requests": [{"name": "gpu", "exactly": share}]}}})
        container = {"name": "work", "image": BARE, "resources": {"limits": size, "claims": [{"name": "gpu"}]}}
        spec = {
            "containers": [container],
            "resourceClaims": [{"name": "gpu", "resourceClaimName": f"share-{number}"}],
            "nodeSelector": {"tenure/pool": "bench"},
        }
        return api.create(pods, named | {"spec": spec})["metadata"]["name"]

    def withdraw(name: object) -> None:
        api.delete(f"{pods}/{name}")
        api.delete(f"{claims}/{name}")

    return Side("default", submit, withdraw)


def through_tenure(server: Campus) -> Side:
    job = {"project": "lab", "pool": "bench", "gpus": 0.3, "cpus": 1, "memory": "1Gi", "command": ["true"]}

    def withdraw(number: object) -> None:
        server.request("POST", f"/api/v1/workloads/{number}/cancel")

    return Side("campus-lab", lambda _: server.request("POST", "/api/v1/workloads", job).json["id"], withdraw)


def measure(cluster: Cluster, side: Side, count: int, beforehand: bool) -> float:
    """Binds a second: from the first bind to the last, or else from the first submission."""
    made: set[str] = set()
    bound: dict[str, float] = {}

    def note(_event: str, pod: dict) -> None:
        made.add(name := pod["metadata"]["name"])
        if pod["spec"].get("nodeName"):
            bound.setdefault(name, time.monotonic())

    cluster.simulate_pods(False)
    watch = Watch(cluster.api, PODS.format(side.namespace), note)
    if beforehand:
        cluster.stop_scheduler()
    began = time.monotonic()
    with ThreadPoolExecutor(CLIENTS) as clients:
        submitted = list(clients.map(side.submit, range(count)))
    if beforehand:
        until(lambda: len(made) == count, "the pods to be made")
        cluster.start_scheduler()
    until(lambda: len(bound) == count, "the pods to be bound")
    watch.close()

    cluster.simulate_pods(True)
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(side.withdraw, submitted))
    for kind in PODS, CLAIMS:
        until(lambda: not cluster.api.list(kind.format(side.namespace), limit=1), "all to be gone")
    return count / (max(bound.values()) - (min(bound.values()) if beforehand else began))


def main(nodes: int = 500, count: int = 1000) -> int:
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder, "cluster")) as cluster:
        cluster.add_nodes([f"n{number}" for number in range(nodes)], labels={"tenure/pool": "bench"})
        alone = [measure(cluster, scheduler_alone(cluster), count, made) for made in (True, False)]

        server = Campus(cluster, Path(folder), patience={}).start()
        server.apply(SITE)
        measure(cluster, through_tenure(server), 1, False)  # has the group's volume made
        tenure = [measure(cluster, through_tenure(server), count, made) for made in (True, False)]
        server.close()

    print(f"{count} shares of 30% on {nodes} nodes of 8 cards, in binds a second")
    print(f"{'':24}{'kube-scheduler':>16}{'Tenure':>10}{'times':>8}")
    for title, theirs, ours in zip(["first bind to last", "from submission"], alone, tenure):
        print(f"{title:24}{theirs:16.1f}{ours:10.1f}{ours / theirs:8.2f}")
    return 0 if tenure[0] >= TARGET * alone[0] else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
