"""Cards, as HAMi's and NVIDIA's DRA drivers describe them."""

import uuid

VERSION = "resource.k8s.io/v1"
HAMI, NVIDIA = "hami-core-gpu.project-hami.io", "gpu.nvidia.com"
MODEL, CARD_MIB = "NVIDIA A100-SXM4-80GB", 80 * 1024
# How each card of a "mig" node is cut: profile, its id, first memory slice, slices, multiprocessors.
MIG_LAYOUT = [("3g.40gb", 9, 4, 4, 42), ("2g.20gb", 14, 0, 2, 28), ("1g.10gb", 19, 2, 1, 14)]


def card_uuid(node, index):
    return f"GPU-{uuid.uuid5(uuid.NAMESPACE_DNS, f'{index}.{node}')}"


def device_classes():
    kinds = [(HAMI, HAMI, "hami-gpu"), (NVIDIA, NVIDIA, "gpu"), ("mig.nvidia.com", NVIDIA, "mig")]
    for name, driver, kind in kinds:
        test = f"device.driver == '{driver}' && device.attributes['{driver}'].type == '{kind}'"
        spec = {"selectors": [{"cel": {"expression": test}}]}
        yield {"apiVersion": VERSION, "kind": "DeviceClass", "metadata": {"name": name}, "spec": spec}


def resource_slice(node, kind, cards, model=MODEL):
    """All the cards of that Node object. The slice goes when the node does."""
    name = node["metadata"]["name"]
    driver, describe = {"hami": (HAMI, _hami), "nvidia": (NVIDIA, _whole), "mig": (NVIDIA, _mig)}[kind]
    devices = [device for index in range(cards) for device in describe(name, index, model)]
    owner = {"apiVersion": "v1", "kind": "Node", "name": name, "uid": node["metadata"]["uid"]}
    return {
        "apiVersion": VERSION,
        "kind": "ResourceSlice",
        "metadata": {"name": f"{name}-{driver}", "ownerReferences": [owner]},
        "spec": {
            "driver": driver,
            "nodeName": name,
            "pool": {"name": name, "generation": 1, "resourceSliceCount": 1},
            "devices": [_padding(name), *devices] if kind == "hami" else devices,
        },
    }


def _strings(**values):
    return {name: {"string": value} for name, value in values.items()}


def _amounts(**values):
    return {name: {"value": str(value)} for name, value in values.items()}


def _attributes(node, index, model):
    return {
        **_strings(uuid=card_uuid(node, index), productName=model, brand="Nvidia", architecture="Ampere"),
        "cudaComputeCapability": {"version": "8.0.0"},
        "driverVersion": {"version": "580.65.6"},
        "cudaDriverVersion": {"version": "13.0.0"},
        "resource.kubernetes.io/pciBusID": {"string": f"0000:{index + 1:02x}:00.0"},
    }


def _shareable(whole, least, step):
    limits = {"min": least, "max": whole, "step": step}
    return {"value": whole, "requestPolicy": {"default": whole, "validRange": limits}}


def _hami(node, index, model):
    own = _strings(type="hami-gpu") | {"minor": {"int": index}}
    yield {
        "name": f"hami-gpu-{index}",
        "attributes": _attributes(node, index, model) | own,
        "allowMultipleAllocations": True,
        "capacity": {
            "cores": _shareable("100", least="0", step="1"),
            "memory": _shareable(f"{CARD_MIB}Mi", least="1Mi", step="1Mi"),
        },
    }


def _padding(node):
    """Kubernetes 1.34 passes over a whole slice once its first shareable device is full.

    So the first is one that no class selects. That serves requests for one device each; a request
    with a count of N would need N of these. Real drivers have no such thing, and need 1.35.
    """
    device = next(_hami(node, 0, "padding"))
    attributes = _strings(type="padding", uuid="padding", productName="padding")
    return device | {"name": "padding", "attributes": attributes}


def _whole(node, index, model):
    yield {
        "name": f"gpu-{index}",
        "attributes": _attributes(node, index, model) | _strings(type="gpu"),
        "capacity": _amounts(memory=f"{CARD_MIB}Mi"),
    }


def _mig(node, index, model):
    for profile, profile_id, first, slices, multiprocessors in MIG_LAYOUT:
        name = f"gpu-{index}-mig-{profile.replace('.', '')}-{profile_id}-{first}"
        identity = card_uuid(node, name).replace("GPU", "MIG")
        own = _strings(type="mig", uuid=identity, profile=profile, parentUUID=card_uuid(node, index))
        capacity = _amounts(
            memory=f"{slices * 10112 - 256}Mi",  # a little under what the profile's name says
            multiprocessors=multiprocessors,
            copyEngines=multiprocessors // 14,
            decoders=slices // 2,
            encoders=0,
            jpegEngines=0,
            ofaEngines=0,
            **{f"memorySlice{number}": 1 for number in range(first, first + slices)},
        )
        yield {"name": name, "attributes": _attributes(node, index, model) | own, "capacity": capacity}
