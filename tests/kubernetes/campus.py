"""A server that runs outside the cluster, under the service account of a release of the chart."""

import base64
import json
import os
import signal
from pathlib import Path

from harness import Server, eventually

SITE = "campus"
BASE, BARE = "localhost/test/base:1", "localhost/test/bare:1"
HAMI = "hami-core-gpu.project-hami.io"
LINKED_UID, LINKED_GID, SECOND_GID = 4101, 4100, 4200
SMALL = ("--cpus", "0.25", "--memory", "128Mi")

# The real node is in the pool `default`, and two simulated ones of four cards are in `sim`.
SITE_FILE = """
users: [{{name: ada}}, {{name: lin, unix_account: lin}}, {{name: max}}]
pools:
  - {{name: default, lending: open, grace: 5s}}
  - {{name: sim, lending: open, grace: 1s, gpu_sharing: any}}
  - {{name: other, grace: 1s}}
groups:
  - name: a
    storage: 100Gi
    budgets: [{{pool: default, min: {{gpus: 2}}}}, {{pool: sim, min: {{gpus: 4}}}}]
    members: {{ada: member, lin: member}}
  - name: b
    storage: 100Gi
    budgets: [{{pool: default, min: {{gpus: 2}}}}, {{pool: sim, min: {{gpus: 4}}}}]
projects:
  - {{name: pa, group: a, members: {{ada: member, lin: member, max: manager}}}}
  - {{name: thesis, group: a, members: {{ada: admin}}}}
  - {{name: pb, group: b}}
storage:
  host_folders: [{shared}/data]
  lanes:
    - {{name: legacy-rwx, folder: {shared}/export}}
    - {{name: fast-rwo, storage_class: local}}
images: {{default: "{base}", registries: [localhost/test, "{registry}"]}}
"""


def login_for(cluster):
    secret = base64.b64encode(f"{cluster.registry_user}:{cluster.registry_password}".encode())
    return json.dumps({"auths": {cluster.registry: {"auth": secret.decode()}}})


def private_image(cluster):
    """One that the node has to pull."""
    image = f"{cluster.registry}/team/private:1"
    cluster.node.forget_image(image)
    return image


class Campus(Server):
    def __init__(self, cluster, folder, site=SITE, **settings):
        self.cluster, self.api, self.site = cluster, cluster.api, site
        self.home = cluster.shared / "home/lin"
        self.settings = folder / "kubernetes.yaml"
        usual = {
            "kubeconfig": str(cluster.install_chart(site)),
            "namespace": site,
            "image": "localhost/tenure:test",
            "porter_nodes": {"kubernetes.io/hostname": "real"},
            "patience": {"trouble": "20s", "node": "1s"},  # a kubelet retries within 15 s
        }
        self.settings.write_text(json.dumps(usual | settings))
        programs = ["--workspace-programs", os.environ.get("TENURE_PROGRAMS", folder)]
        super().__init__(folder, "--kubernetes", self.settings, *programs, database=None)

    def open(self):
        shared = self.cluster.shared
        for path in self.home, shared / "data", shared / "export":
            path.mkdir(parents=True)
        os.chown(self.home, LINKED_UID, LINKED_GID)
        self.cluster.add_nodes(["sim-1", "sim-2"], cards=4, labels={"tenure/pool": "sim"})
        self.start()
        self.apply(SITE_FILE.format(shared=shared, base=BASE, registry=self.cluster.registry))
        return self

    def launch(self):
        """The server alone knows of the account `lin`, so that this machine's stay as they are."""
        added = {
            "passwd": f"lin:x:{LINKED_UID}:{LINKED_GID}::{self.home}:/bin/bash\n",
            "group": f"staff2:x:{LINKED_GID}:\nreaders:x:{SECOND_GID}:lin\n",
        }
        script = "#!/usr/bin/env -S unshare --mount sh -e\n"
        for name, lines in added.items():
            (self.folder / name).write_text(Path("/etc", name).read_text() + lines)
            script += f"mount --bind {self.folder / name} /etc/{name}\n"
        client, self.program = self.program, self.folder / "serve"
        self.program.write_text(f'{script}exec {client} "$@"\n')
        self.program.chmod(0o755)
        try:
            return super().launch()
        finally:
            self.program = client

    def crash(self):
        self.stop(signal.SIGKILL)

    def sh(self, script, *options, project="pa", **variables):
        """Submits a small job for the real node."""
        words = ["submit", "--project", project, *SMALL, *options, "--", "sh", "-c", script]
        return int(self.ok(*words, **variables))

    def output(self, script, *options, code=0, **how):
        job = self.sh(script, *options, **how)
        assert self.run("wait", job).returncode == code, (self.show(job), self.ok("logs", job))
        return self.ok("logs", job)

    def until_logged(self, job, text):
        return eventually(lambda: text in (log := self.ok("logs", job)) and log, f"{text!r} in the log")

    def simulated(self, *options, project="pa", pool="sim"):
        """Returns the id of a job once it runs on a simulated node."""
        return self.running("--project", project, "--pool", pool, *SMALL, *options)

    def objects(self, plural, label="tenure/attempt"):
        base = "/apis/resource.k8s.io/v1" if plural == "resourceclaims" else "/api/v1"
        return self.api.list(f"{base}/{plural}", labelSelector=f"tenure/site={self.site},{label}")

    def pod_of(self, job, rank=0):
        attempt = f"{job}.{self.show(job)['attempts']}"
        (pod,) = [
            pod
            for pod in self.objects("pods", f"tenure/attempt={attempt}")
            if int(pod["metadata"]["labels"].get("tenure/rank", 0)) == rank
        ]
        return pod

    def disagreement(self):
        """What the cluster has beyond what Tenure says runs, and what it lacks."""
        wanted = []
        for one in self.json("list"):
            if one["state"] == "waiting":
                continue
            attempt = f"{one['id']}.{one['attempts']}"
            if one["kind"] != "claim":
                wanted += [("pods", attempt)] * one["workers"]
            if one["kind"] not in ("claim", "pod"):
                wanted += [("secrets", attempt)]
            if one["gpus"]:
                wanted += [("resourceclaims", attempt)] * one["workers"]
        there = [
            (plural, one["metadata"]["labels"]["tenure/attempt"])
            for plural in ("pods", "secrets", "resourceclaims")
            for one in self.objects(plural)
        ]
        return None if sorted(wanted) == sorted(there) else {"wanted": wanted, "there": there}

    def until_agreed(self):
        try:
            eventually(lambda: not self.disagreement(), "the cluster to agree")
        except AssertionError as error:
            raise AssertionError(self.disagreement()) from error

    def clear(self):
        if self.process.poll() is not None:
            self.start()
        for project in self.json("project", "list"):
            path = f"/api/v1/projects/{project['name']}"
            for kind in "deployments", "configs", "claims":
                for one in self.request("GET", f"{path}/{kind}").json:
                    assert self.request("DELETE", f"{path}/{kind}/{one['name']}").status == 200
        for service in self.request("GET", "/api/v1/services").json:
            self.request("DELETE", f"/api/v1/services/{service['id']}")
        for workload in self.json("list"):
            self.request("POST", f"/api/v1/workloads/{workload['id']}/cancel")
        eventually(lambda: not self.json("list"), "all work to end")
        self.until_agreed()
        eventually(lambda: not self.objects("pods", "tenure/deployment"), "deployed pods to go")
