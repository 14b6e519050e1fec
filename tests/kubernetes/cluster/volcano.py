"""Volcano's Queue, with none of Volcano. Its schema admits only the fields that Volcano's has."""

from .api import ignoring
from .programs import eventually

GROUP = "scheduling.volcano.sh"
QUEUES = f"/apis/{GROUP}/v1beta1/queues"
DEFINITION = f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/queues.{GROUP}"


def _object(**properties):
    return {"type": "object", "properties": properties}


def _definition():
    quantity = {"x-kubernetes-int-or-string": True, "pattern": r"^\d+(\.\d+)?([KMGTPE]i|[numkMGTPE])?$"}
    resources = {"type": "object", "additionalProperties": quantity}
    names = {"type": "array", "items": {"type": "string"}}
    groups = _object(
        requiredDuringSchedulingIgnoredDuringExecution=names,
        preferredDuringSchedulingIgnoredDuringExecution=names,
    )
    spec = _object(
        deserved=resources,
        capability=resources,
        guarantee=_object(resource=resources),
        priority={"type": "integer", "format": "int32", "minimum": 0},
        weight={"type": "integer", "format": "int32", "minimum": 1},
        reclaimable={"type": "boolean"},
        parent={"type": "string"},
        affinity=_object(nodeGroupAffinity=groups, nodeGroupAntiAffinity=groups),
        dequeueStrategy={"type": "string", "enum": ["fifo", "traverse"]},
    )
    schema = {"openAPIV3Schema": _object(spec=spec)}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"queues.{GROUP}"},
        "spec": {
            "group": GROUP,
            "scope": "Cluster",
            "names": {"kind": "Queue", "plural": "queues"},
            "versions": [{"name": "v1beta1", "served": True, "storage": True, "schema": schema}],
        },
    }


def _is_served(api):
    with ignoring(404, 429):  # the latter while its storage starts
        return api.get(QUEUES)


def install(api):
    api.apply(DEFINITION, _definition())
    eventually(lambda: _is_served(api), "queues to be served")


def remove(api):
    with ignoring(404):
        api.delete(DEFINITION)
    eventually(lambda: not api.find(DEFINITION) and not _is_served(api), "queues to be gone")
