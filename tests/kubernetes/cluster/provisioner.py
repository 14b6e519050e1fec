"""A stand-in for storage drivers, whose volumes are folders."""

import shutil

from .api import Watch, ignoring

NAME = "tenure.test/folders"
VOLUMES = "/api/v1/persistentvolumes"
PROVISIONED_BY = "pv.kubernetes.io/provisioned-by"


def storage_class(name, binding, is_default):
    annotations = {"storageclass.kubernetes.io/is-default-class": str(is_default).lower()}
    return {
        "apiVersion": "storage.k8s.io/v1",
        "kind": "StorageClass",
        "metadata": {"name": name, "annotations": annotations},
        "provisioner": NAME,
        "volumeBindingMode": binding,
    }


class Provisioner:
    """Class `shared` is like a file server's exports, and `local` like a disk in one node."""

    def __init__(self, api, folder):
        folder.mkdir()
        self.api, self.folder = api, folder
        api.apply_object(storage_class("shared", "Immediate", is_default=True))
        api.apply_object(storage_class("local", "WaitForFirstConsumer", is_default=False))
        self.watches = [
            Watch(api, "/api/v1/persistentvolumeclaims", self._provide),
            Watch(api, VOLUMES, self._reclaim),
        ]

    def close(self):
        for watch in self.watches:
            watch.close()

    def _provide(self, event, claim):
        metadata, spec = claim["metadata"], claim["spec"]
        annotations = metadata.get("annotations", {})
        # Kubernetes sets this once no existing volume will do, and any node has been chosen.
        is_asked = annotations.get("volume.kubernetes.io/storage-provisioner") == NAME
        if event == "DELETED" or not is_asked or spec.get("volumeName"):
            return
        folder = self.folder / f"pvc-{metadata['uid']}"
        source = {"hostPath": {"path": str(folder), "type": "Directory"}}
        if spec["storageClassName"] == "local":
            if not all(mode.startswith("ReadWriteOnce") for mode in spec["accessModes"]):
                return
            node = annotations["volume.kubernetes.io/selected-node"]
            on_node = {"key": "kubernetes.io/hostname", "operator": "In", "values": [node]}
            affinity = {"required": {"nodeSelectorTerms": [{"matchExpressions": [on_node]}]}}
            source = {"local": {"path": str(folder)}, "nodeAffinity": affinity}
        folder.mkdir(0o755, exist_ok=True)
        volume = {
            "metadata": {"name": folder.name, "annotations": {PROVISIONED_BY: NAME}},
            "spec": {
                "storageClassName": spec["storageClassName"],
                "accessModes": spec["accessModes"],
                "capacity": spec["resources"]["requests"],
                "claimRef": {key: metadata[key] for key in ("namespace", "name", "uid")},
                "persistentVolumeReclaimPolicy": "Delete",
                **source,
            },
        }
        with ignoring(409):
            self.api.create(VOLUMES, volume)

    def _reclaim(self, _, volume):
        name, annotations = volume["metadata"]["name"], volume["metadata"].get("annotations", {})
        is_spent = volume["status"].get("phase") == "Released"
        is_ours = annotations.get(PROVISIONED_BY) == NAME
        if is_spent and is_ours and volume["spec"]["persistentVolumeReclaimPolicy"] == "Delete":
            shutil.rmtree(self.folder / name, ignore_errors=True)
            with ignoring(404):
                self.api.delete(f"{VOLUMES}/{name}")
