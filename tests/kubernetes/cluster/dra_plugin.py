"""A kubelet plugin that stands in for HAMi's driver. It tells containers their limits, and enforces none.

It runs on the node: python3 -m cluster.dra_plugin NODE CARDS CA_FILE TOKEN
"""

import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

from . import devices
from .api import Api
from .programs import eventually

SOCKET = Path(f"/var/lib/kubelet/plugins_registry/{devices.HAMI}.sock")
CDI_FOLDER, CDI_KIND = Path("/run/cdi"), "tenure.test/claim"
UNITS = {"": 1, "k": 10**3, "M": 10**6, "G": 10**9, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30}


# Every field of these few messages is a string or a message, so two functions are all of protobuf.
def field(number, value):
    data = value.encode() if isinstance(value, str) else value
    head, size = [number << 3 | 2], len(data)
    while size >= 128:
        head.append(size & 127 | 128)
        size >>= 7
    return bytes([*head, size]) + data


def fields(message):
    stream = iter(message)
    for tag in stream:
        size = shift = 0
        for byte in stream:
            size, shift = size | (byte & 127) << shift, shift + 7
            if byte < 128:
                break
        yield tag >> 3, bytes(next(stream) for _ in range(size))


def claims_in(request):
    """The namespace, uid and name of each."""
    return [[value.decode() for _, value in sorted(fields(claim))] for _, claim in fields(request)]


def amount(quantity):
    digits, unit = re.fullmatch(r"(\d+)(\w*)", quantity).groups()
    return int(digits) * UNITS[unit]


class Plugin:
    def __init__(self, node, cards, api):
        self.node, self.cards, self.api = node, cards, api

    def describe(self, *_):
        values = ["DRAPlugin", devices.HAMI, str(SOCKET), "v1.DRAPlugin"]
        return b"".join(field(number, value) for number, value in enumerate(values, 1))

    def registered(self, *_):
        """Only now, since a kubelet that starts deletes its node's slices."""
        node = eventually(lambda: self.api.find(f"/api/v1/nodes/{self.node}"), "the node")
        self.api.apply_object(devices.resource_slice(node, "hami", self.cards))
        return b""

    def prepare(self, request, _):
        answers = [(uid, self._prepare(namespace, uid, name)) for namespace, uid, name in claims_in(request)]
        return b"".join(field(1, field(1, uid) + field(2, answer)) for uid, answer in answers)

    def unprepare(self, request, _):
        uids = [uid for _, uid, _ in claims_in(request)]
        for uid in uids:
            (CDI_FOLDER / f"{uid}.json").unlink(missing_ok=True)
        return b"".join(field(1, field(1, uid) + field(2, b"")) for uid in uids)

    def _prepare(self, namespace, uid, name):
        claim = self.api.get(f"/apis/{devices.VERSION}/namespaces/{namespace}/resourceclaims/{name}")
        variables, answer = [], b""
        for index, result in enumerate(claim["status"]["allocation"]["devices"]["results"]):
            share, card = result["consumedCapacity"], result["device"].removeprefix("hami-gpu-")
            variables += [
                f"CUDA_DEVICE_SM_LIMIT_{index}={amount(share['cores'])}",
                f"CUDA_DEVICE_MEMORY_LIMIT_{index}={amount(share['memory']) >> 20}m",
                f"TEST_GPU_UUID_{index}={devices.card_uuid(self.node, card)}",
            ]
            values = [result["request"], result["pool"], result["device"], f"{CDI_KIND}={uid}"]
            answer += field(1, b"".join(field(number, value) for number, value in enumerate(values, 1)))
        device = {"name": uid, "containerEdits": {"env": variables}}
        draft = CDI_FOLDER / f"{uid}.draft"  # containerd must never read half a file
        draft.write_text(json.dumps({"cdiVersion": "0.5.0", "kind": CDI_KIND, "devices": [device]}))
        draft.rename(draft.with_suffix(".json"))
        return answer


def service(name, **methods):
    handlers = {method: grpc.unary_unary_rpc_method_handler(call) for method, call in methods.items()}
    return grpc.method_handlers_generic_handler(name, handlers)


def main(node, cards, ca_file, token):
    plugin = Plugin(node, int(cards), Api(ca_file, token))
    services = [
        service(
            "pluginregistration.Registration",
            GetInfo=plugin.describe,
            NotifyRegistrationStatus=plugin.registered,
        ),
        service(
            "k8s.io.kubelet.pkg.apis.dra.v1.DRAPlugin",
            NodePrepareResources=plugin.prepare,
            NodeUnprepareResources=plugin.unprepare,
        ),
    ]
    for folder in SOCKET.parent, CDI_FOLDER:
        folder.mkdir(parents=True, exist_ok=True)
    server = grpc.server(ThreadPoolExecutor(4), services)
    server.add_insecure_port(f"unix:{SOCKET}")
    server.start()
    server.wait_for_termination()


if __name__ == "__main__":
    main(*sys.argv[1:])
