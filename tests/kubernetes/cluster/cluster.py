"""Puts the parts together."""

import contextlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import chart, devices, images, network, node, registry, volcano
from .control_plane import ControlPlane
from .enforcer import Enforcer
from .programs import KUBERNETES, REPOSITORY, run
from .provisioner import Provisioner
from .simulated import SLICES, SimulatedNodes

REAL_CARDS = 4


class Cluster:
    """A context manager. It needs root, and a network namespace that has a loopback alone.

    `api` is a client with every right, and `kubeconfig` the same as a file. The real node sees the
    folder `shared` at the same path. `logs` has a file for each program, and outlasts the cluster.
    """

    registry, registry_user, registry_password = registry.ADDRESS, registry.USER, registry.PASSWORD

    def __init__(self, folder, real_node=True):
        self.folder, self.has_real_node = Path(folder).resolve(), real_node
        self.shared, self.logs, self.state = (self.folder / name for name in ("shared", "logs", "state"))
        self.node = self.enforcer = None

    def __enter__(self):
        with contextlib.ExitStack() as self._stack:
            self._start()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def kubectl(self, *words, **how):
        """The output of a command that must succeed."""
        options = [f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.state / 'kubectl'}"]
        return run(KUBERNETES / "kubectl", *options, *words, **how)

    def token_for(self, namespace, service_account):
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{service_account}/token"
        return self.api.create(path, {"spec": {"expirationSeconds": 86400}})["status"]["token"]

    def kubeconfig_for(self, namespace, service_account):
        token = self.token_for(namespace, service_account)
        return self.control_plane.kubeconfig(f"{namespace}:{service_account}", token, namespace)

    def stop_api_server(self):
        self.control_plane.api_server.stop()

    def start_api_server(self):
        self.control_plane.start_api_server()

    def stop_scheduler(self):
        self.control_plane.scheduler.stop()

    def start_scheduler(self):
        self.control_plane.scheduler.start()

    def add_nodes(self, names, *shape, **more):
        self.simulated.add(names, *shape, **more)

    def remove_node(self, name):
        self.simulated.remove(name)

    def fail_node(self, name):
        self.simulated.fail(name)

    def heal_node(self, name):
        self.simulated.heal(name)

    def simulate_pods(self, wanted):
        self.simulated.simulate_pods(wanted)

    def finish_pod(self, namespace, name, code=0):
        self.simulated.finish_pod(namespace, name, code)

    def settle_network(self):
        self.enforcer.settle()

    def install_chart(self, namespace="tenure", values=None, run_server=False):
        """Returns the kubeconfig of the server's account, once the admission policies are in force."""
        chart.install(self.api, namespace, values, run_server)
        return self.kubeconfig_for(namespace, chart.SERVICE_ACCOUNT)

    def install_volcano_crd(self):
        volcano.install(self.api)

    def remove_volcano_crd(self):
        volcano.remove(self.api)

    def _start(self):
        self._stack.enter_context(network.control_plane_address())
        for folder in self.shared, self.logs, self.state:
            folder.mkdir(parents=True)
        self._stack.callback(shutil.rmtree, self.state)
        self.control_plane = self._own(ControlPlane(self.state / "control-plane", self.logs))
        self.api, self.kubeconfig = self.control_plane.api, self.control_plane.kubeconfig("admin")

        with ThreadPoolExecutor() as pool:
            started = pool.submit(self.control_plane.start)
            if self.has_real_node:
                self._boot_real_node()
            started.result()
        for device_class in devices.device_classes():
            self.api.apply_object(device_class)
        self._own(Provisioner(self.api, self.shared / "volumes"))
        self.simulated = SimulatedNodes(self.api)
        self.simulate_pods(True)
        self._stack.callback(self.simulate_pods, False)
        if self.has_real_node:
            self._join_real_node()
        self.control_plane.until_usable()

    def _boot_real_node(self):
        self.node = self._own(node.Node(self.state / "node", self.logs))
        self.node.boot()
        self._stack.enter_context(registry.serving())
        program = os.environ.get("TENURE", REPOSITORY / "build/tenure")
        for image in images.pause(), images.bare(), images.base(), images.tenure(program):
            self.node.import_image(image)

    def _join_real_node(self):
        self.enforcer = self._own(Enforcer(self.api, self.node, node.NAME))
        self.node.join(self.control_plane)
        words = ["/usr/bin/python3", "-m", "cluster.dra_plugin", node.NAME, REAL_CARDS]
        plugin = self.node.start("dra-plugin", *words, self.api.ca_file, self.api.token)
        self.node.until_ready(self.api)
        plugin.until(lambda: self.api.list(SLICES, fieldSelector=f"spec.nodeName={node.NAME}"))

    def _own(self, part):
        self._stack.callback(part.close)
        return part
