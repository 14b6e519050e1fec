"""The real node: containerd, a kubelet and kube-proxy, in namespaces and cgroups of their own."""

import contextlib
import json
import subprocess
from pathlib import Path

from . import cgroups, enforcer, network, registry
from .images import PAUSE
from .programs import KUBERNETES, RUNTIME, Daemon, eventually, flags, run

NAME = "real"
HERE = Path(__file__).resolve().parent
NAMESPACES = ["--net", "--mount", "--uts", "--ipc", "--cgroup", "--pid"]
ENVIRONMENT = [
    f"PATH={RUNTIME}/usr/bin:{RUNTIME}/usr/sbin:/usr/sbin:/usr/bin:/sbin:/bin",
    f"ENFORCER={network.CONTROL_PLANE}:{enforcer.PORT}",
    f"PYTHONPATH={HERE.parent}",
]

CONTAINERD = """
version = 2
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "{pause}"
  restrict_oom_score_adj = true  # root may lack CAP_SYS_RESOURCE
  disable_apparmor = true
  enable_cdi = true
  cdi_spec_dirs = ["/run/cdi"]
  cni = {{ bin_dir = "{folder}/cni/bin", conf_dir = "{folder}/cni" }}
  registry = {{ config_path = "{folder}/registries" }}
"""
# Unlike a bridge, `ptp` routes every packet, so that all pass the enforcer's rules.
CNI = {
    "cniVersion": "1.0.0",
    "name": "pods",
    "plugins": [
        {
            "type": "announcing-ptp",
            "ipam": {"type": "host-local", "subnet": network.PODS, "routes": [{"dst": "0.0.0.0/0"}]},
        }
    ],
}
KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "featureGates": {"DRAConsumableCapacity": True, "KubeletCrashLoopBackOffMax": True},
    "crashLoopBackOff": {"maxContainerRestartPeriod": "2s"},  # or a crash loop takes minutes to show
    "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
    "authorization": {"mode": "AlwaysAllow"},
    "cgroupDriver": "cgroupfs",
    "protectKernelDefaults": True,  # it must fail rather than write what node-init has not covered
    "oomScoreAdj": 0,
    "makeIPTablesUtilChains": False,
    "failSwapOn": False,
    "resolvConf": "",
    "volumePluginDir": "/var/lib/kubelet/volume-plugins",
    "nodeStatusUpdateFrequency": "2s",
    # The disk is shared with other work, and the images could not be pulled again.
    "evictionHard": {"memory.available": "100Mi"},
    "imageGCHighThresholdPercent": 100,
}


class Node:
    """It sees the machine's files at their own paths, but for /run, /opt, /var/lib and /var/log."""

    def __init__(self, folder, logs):
        folder.mkdir()
        self.folder, self.logs = folder, logs
        self.daemons, self.stack = {}, contextlib.ExitStack()

    def boot(self):
        """Starts all that needs no control plane."""
        groups = self.stack.enter_context(cgroups.node_cgroups())
        unshare = ["unshare", *NAMESPACES, "--kill-child", "--mount-proc"]
        words = [*cgroups.entering(groups), *unshare, HERE / "node-init", self.folder, *groups]
        # Every process of the node ends with this one.
        init = Daemon(self.logs / "node-init.log", *words).start()
        self.stack.callback(self._halt, init)
        init.until((self.folder / "ready").exists)

        first = run("pgrep", "--parent", init.process.pid).strip()
        nsenter = ["nsenter", f"--target={first}", *NAMESPACES]
        self.within = [*cgroups.entering(groups), *nsenter, "env", "-i", *ENVIRONMENT]
        self.stack.enter_context(network.link_to_node(first, self.within))
        self._start_containerd(Path(f"/proc/{first}/root/run/containerd/containerd.sock"))

    def join(self, control_plane):
        options = flags(
            config=self._write("kubelet.json", json.dumps(KUBELET)),
            kubeconfig=control_plane.kubeconfig(f"system:node:{NAME}"),
            node_ip=network.NODE,
        )
        self.start("kubelet", KUBERNETES / "kubelet", *options)
        options = flags(
            kubeconfig=control_plane.kubeconfig("system:kube-proxy"),
            proxy_mode="nftables",
            cluster_cidr=network.PODS,
            conntrack_max_per_core=0,  # any other value is written for the whole machine
            oom_score_adj=0,
        )
        self.start("kube-proxy", KUBERNETES / "kube-proxy", *options)

    def until_ready(self, api):
        def is_ready():
            node = api.find(f"/api/v1/nodes/{NAME}")
            conditions = node["status"].get("conditions", []) if node else []
            ready = any((each["type"], each["status"]) == ("Ready", "True") for each in conditions)
            return ready and not node["spec"].get("taints")

        self.daemons["kubelet"].until(is_ready)

    def close(self):
        self.stack.close()

    def run(self, *words, **how):
        """The output of a command on the node."""
        return run(*self.within, *words, **how)

    def start(self, name, *words):
        self.daemons[name] = Daemon(self.logs / f"{name}.log", *self.within, *words).start()
        return self.daemons[name]

    def import_image(self, image):
        words = [*self.within, "ctr", "--namespace=k8s.io", "images", "import", "-"]
        subprocess.run(words, input=image.archive(), stdout=subprocess.DEVNULL, check=True)

    def forget_image(self, name):
        """The next pod that names it has to pull it again."""
        self.run("ctr", "--namespace=k8s.io", "images", "remove", name)

    def _start_containerd(self, socket):
        self._write("cni/pods.conflist", json.dumps(CNI))
        (self.folder / "cni/bin").mkdir()
        for plugin in HERE / "announcing-ptp", *(RUNTIME / "usr/lib/cni").iterdir():
            (self.folder / "cni/bin" / plugin.name).symlink_to(plugin)
        self._write(f"registries/{registry.ADDRESS}/hosts.toml", registry.HOSTS_FILE)
        config = self._write("containerd.toml", CONTAINERD.format(pause=PAUSE, folder=self.folder))
        self.start("containerd", "containerd", f"--config={config}").until(socket.exists)

    def _halt(self, init):
        init.stop()
        for daemon in self.daemons.values():
            eventually(lambda: daemon.process.poll() is not None, f"the program of {daemon.log} to end")

    def _write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path
