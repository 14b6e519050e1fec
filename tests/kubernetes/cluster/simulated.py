"""Nodes with no machine behind them: this says to the API server what their kubelets would."""

import ipaddress
import time
from concurrent.futures import ThreadPoolExecutor

from . import devices, network
from .api import Watch, ignoring
from .programs import eventually

SLICES = f"/apis/{devices.VERSION}/resourceslices"


class SimulatedNodes:
    def __init__(self, api):
        self.api, self.watch = api, None
        self.addresses, self.failed = {}, set()
        self.node_addresses = ipaddress.ip_network(network.SIMULATED_NODES).hosts()
        self.pod_addresses = ipaddress.ip_network(network.SIMULATED_PODS).hosts()

    def add(self, names, cards=8, kind="hami", labels=None, model=devices.MODEL, cpus=64, memory="512Gi"):
        """Returns once pods can be bound to them. `kind` is hami, nvidia, mig, plugin or none."""
        names = [names] if isinstance(names, str) else list(names)
        labels = {"kubernetes.io/os": "linux"} | (labels or {})
        capacity = {"cpu": str(cpus), "memory": memory, "pods": "110", "ephemeral-storage": "1Ti"}
        if kind == "plugin":
            capacity["nvidia.com/gpu"] = labels["nvidia.com/gpu.count"] = str(cards)
            labels.setdefault("nvidia.com/gpu.product", model.replace(" ", "-"))
            labels.setdefault("nvidia.com/gpu.memory", str(devices.CARD_MIB))
        self.addresses |= {name: str(next(self.node_addresses)) for name in names}

        def register(name):
            status = {
                "capacity": capacity,
                "allocatable": capacity,
                "addresses": [{"type": "InternalIP", "address": self.addresses[name]}],
                "conditions": _readiness(True),
            }
            metadata = {"name": name, "labels": labels | {"kubernetes.io/hostname": name}}
            node = self.api.create("/api/v1/nodes", {"metadata": metadata, "status": status})
            if kind not in ("plugin", "none"):
                self.api.create(SLICES, devices.resource_slice(node, kind, cards, model))

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(register, names))
        for name in names:
            eventually(lambda: not self._is_shunned(name), f"node {name} to be ready")

    def remove(self, name):
        """Its pods stay, as they do in earnest, until Kubernetes collects them about a minute later."""
        del self.addresses[name]
        self.failed.discard(name)
        with ignoring(404):
            self.api.delete(f"/api/v1/nodes/{name}")
        self.api.delete(SLICES, fieldSelector=f"spec.nodeName={name}")

    def fail(self, name):
        """As after missed heartbeats. Its pods no longer start, nor go when deleted."""
        self.failed.add(name)
        self.api.patch(f"/api/v1/nodes/{name}/status", {"status": {"conditions": _readiness(False)}})
        eventually(lambda: self._is_shunned(name), f"node {name} to be tainted")

    def heal(self, name):
        self.failed.remove(name)
        self.api.patch(f"/api/v1/nodes/{name}/status", {"status": {"conditions": _readiness(True)}})
        eventually(lambda: not self._is_shunned(name), f"node {name} to be ready")
        if self.watch:
            self.simulate_pods(True)  # a new watch goes through what was missed

    def simulate_pods(self, wanted):
        """Without this, bound pods stay Pending and deleted ones Terminating, at no cost in CPU."""
        if self.watch:
            self.watch.close()
        bound = "spec.nodeName!="
        self.watch = Watch(self.api, "/api/v1/pods", self._react, fieldSelector=bound) if wanted else None

    def finish_pod(self, namespace, name, code=0):
        """Its containers exit with that code. If it is to be restarted, it stays in a crash loop."""
        path = f"/api/v1/namespaces/{namespace}/pods/{name}"
        eventually(lambda: self.api.get(path)["status"]["phase"] == "Running", f"pod {name} to run")
        pod = self.api.get(path)
        restarts = {"Always": True, "OnFailure": code != 0, "Never": False}[pod["spec"]["restartPolicy"]]
        self.api.patch(f"{path}/status", {"status": _crashing(pod, code) if restarts else _ended(pod, code)})

    def _is_shunned(self, name):
        taints = self.api.get(f"/api/v1/nodes/{name}")["spec"].get("taints", [])
        return any(taint["key"].endswith(("/not-ready", "/unreachable")) for taint in taints)

    def _react(self, event, pod):
        metadata, node, phase = pod["metadata"], pod["spec"]["nodeName"], pod["status"]["phase"]
        if event == "DELETED" or node not in self.addresses or node in self.failed:
            return
        path = f"/api/v1/namespaces/{metadata['namespace']}/pods/{metadata['name']}"
        # A pod that has changed since is refused, and comes again as another event.
        unchanged = {"resourceVersion": metadata["resourceVersion"]}
        with ignoring(404, 409):
            if "deletionTimestamp" not in metadata:
                if phase == "Pending":
                    status = _running(pod, self.addresses[node], str(next(self.pod_addresses)))
                    self.api.patch(f"{path}/status", {"metadata": unchanged, "status": status})
            elif phase in ("Pending", "Running"):
                self.api.patch(f"{path}/status", {"metadata": unchanged, "status": _ended(pod, 143)})
            elif metadata["deletionGracePeriodSeconds"]:
                self.api.delete(path, {"gracePeriodSeconds": 0, "preconditions": unchanged})


def _now():
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def _readiness(is_ready):
    status, reason = ("True", "KubeletReady") if is_ready else ("Unknown", "NodeStatusUnknown")
    times = {"lastHeartbeatTime": _now(), "lastTransitionTime": _now()}
    return [{"type": "Ready", "status": status, "reason": reason, **times}]


def _conditions(is_ready):
    truths = dict.fromkeys(["PodScheduled", "PodReadyToStartContainers", "Initialized"], True)
    truths |= dict.fromkeys(["ContainersReady", "Ready"], is_ready)
    since = {"lastTransitionTime": _now()}
    return [{"type": kind, "status": str(truth), **since} for kind, truth in truths.items()]


def _statuses(pod, key, state, **more):
    runs = "running" in state
    common = {"state": state, "ready": runs, "started": runs, "restartCount": 0}
    return [
        {
            "name": container["name"],
            "image": container["image"],
            "imageID": container["image"],
            "containerID": f"simulated://{pod['metadata']['uid']}-{container['name']}",
            **common | more,
        }
        for container in pod["spec"].get(key, [])
    ]


def _exit(pod, code):
    times = {"startedAt": pod["status"].get("startTime", _now()), "finishedAt": _now()}
    return {"terminated": {"exitCode": code, "reason": "Error" if code else "Completed", **times}}


def _running(pod, node_address, address):
    return {
        "phase": "Running",
        "startTime": _now(),
        "hostIP": node_address,
        "podIP": address,
        "podIPs": [{"ip": address}],
        "conditions": _conditions(True),
        "initContainerStatuses": _statuses(pod, "initContainers", _exit(pod, 0), ready=True),
        "containerStatuses": _statuses(pod, "containers", {"running": {"startedAt": _now()}}),
    }


def _ended(pod, code):
    return {
        "phase": "Failed" if code else "Succeeded",
        "conditions": _conditions(False),
        "containerStatuses": _statuses(pod, "containers", _exit(pod, code)),
    }


def _crashing(pod, code):
    waiting = {"waiting": {"reason": "CrashLoopBackOff", "message": "back-off restarting failed container"}}
    count = pod["status"]["containerStatuses"][0]["restartCount"] + 1
    statuses = _statuses(pod, "containers", waiting, lastState=_exit(pod, code), restartCount=count)
    return {"conditions": _conditions(False), "containerStatuses": statuses}
