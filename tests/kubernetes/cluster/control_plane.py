"""etcd, the API server, the controllers and the scheduler. Each has the identity it has in earnest."""

import base64
import json
import secrets

from . import api
from .network import API_SERVICE, CONTROL_PLANE, SERVICES
from .programs import KUBERNETES, RUNTIME, Daemon, flags, run

GATES = "--feature-gates=DRAConsumableCapacity=true"
ETCD, ETCD_PEER = "http://127.0.0.1:2379", "http://127.0.0.1:2380"
GROUP_OF_USER = {
    "admin": "system:masters",
    "system:kube-controller-manager": "system:authenticated",
    "system:kube-scheduler": "system:authenticated",
    "system:kube-proxy": "system:authenticated",
    "system:node:real": "system:nodes",
}


class ControlPlane:
    def __init__(self, folder, logs):
        folder.mkdir()
        self.folder, self.logs = folder, logs
        self.certificate, self.key = folder / "api.crt", folder / "api.key"
        self.tokens = {user: secrets.token_hex(16) for user in GROUP_OF_USER}
        self._make_certificate()
        self.api = api.Api(self.certificate, self.tokens["admin"])
        self.etcd, self.api_server = self._etcd(), self._api_server()
        self.controllers, self.scheduler = self._controllers(), self._scheduler()

    def start(self):
        self.etcd.start()
        self.start_api_server()
        self.controllers.start()
        self.scheduler.start()

    def start_api_server(self):
        self.api_server.start().until(self.api.is_ready)

    def until_usable(self):
        """No pod is admitted to a namespace before its service account is there."""
        self.controllers.until(lambda: self.api.find("/api/v1/namespaces/default/serviceaccounts/default"))

    def close(self):
        for daemon in self.scheduler, self.controllers, self.api_server, self.etcd:
            daemon.stop()

    def kubeconfig(self, user, token=None, namespace="default"):
        authority = base64.b64encode(self.certificate.read_bytes()).decode()
        cluster = {"server": api.URL, "certificate-authority-data": authority}
        context = {"cluster": "test", "user": user, "namespace": namespace}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": user, "user": {"token": token or self.tokens[user]}}],
            "contexts": [{"name": "test", "context": context}],
            "current-context": "test",
        }
        return self._write(f"{user.replace(':', '-')}.kubeconfig", json.dumps(config, indent=2))

    def _write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def _make_certificate(self):
        """It is its own authority, and its key signs service accounts' tokens too."""
        names = f"IP:{CONTROL_PLANE},IP:{API_SERVICE},IP:127.0.0.1"
        run("openssl", "ecparam", "-genkey", "-noout", "-name", "prime256v1", "-out", self.key)
        subject = ["-subj", "/CN=kubernetes", "-addext", f"subjectAltName={names}"]
        run("openssl", "req", "-x509", *subject, "-key", self.key, "-out", self.certificate)

    def _etcd(self):
        options = flags(
            data_dir=self.folder / "etcd",
            listen_client_urls=ETCD,
            advertise_client_urls=ETCD,
            listen_peer_urls=ETCD_PEER,
            initial_advertise_peer_urls=ETCD_PEER,
            initial_cluster=f"default={ETCD_PEER}",
            unsafe_no_fsync="true",
            heartbeat_interval=20,  # with the next, shortens the election that it holds alone
            election_timeout=100,
        )
        return Daemon(self.logs / "etcd.log", RUNTIME / "usr/bin/etcd", *options)

    def _api_server(self):
        lines = [f"{self.tokens[user]},{user},{user},{group}\n" for user, group in GROUP_OF_USER.items()]
        options = flags(
            etcd_servers=ETCD,
            advertise_address=CONTROL_PLANE,
            secure_port=api.PORT,
            tls_cert_file=self.certificate,
            tls_private_key_file=self.key,
            token_auth_file=self._write("tokens.csv", "".join(lines)),
            authorization_mode="Node,RBAC",
            service_account_issuer="https://kubernetes.default.svc",
            service_account_key_file=self.key,
            service_account_signing_key_file=self.key,
            service_cluster_ip_range=SERVICES,
            kubelet_preferred_address_types="InternalIP",
            allow_privileged="true",  # as most clusters do, so that a refusal is Tenure's own
        )
        return Daemon(self.logs / "kube-apiserver.log", KUBERNETES / "kube-apiserver", GATES, *options)

    def _controllers(self):
        options = flags(
            kubeconfig=self.kubeconfig("system:kube-controller-manager"),
            use_service_account_credentials="true",
            service_account_private_key_file=self.key,
            root_ca_file=self.certificate,
            secure_port=0,
            leader_elect="false",
            kube_api_qps=2000,
            kube_api_burst=4000,
            flex_volume_plugin_dir=self.folder / "flex",
            pvclaimbinder_sync_period="1s",
            # Simulated nodes send no heartbeats, and a busy machine must not lose the real one.
            node_monitor_grace_period="24h",
            node_monitor_period="1s",
        )
        name = "kube-controller-manager"
        return Daemon(self.logs / f"{name}.log", KUBERNETES / name, GATES, *options)

    def _scheduler(self):
        kubeconfig = str(self.kubeconfig("system:kube-scheduler"))
        config = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "leaderElection": {"leaderElect": False},
            "clientConnection": {"kubeconfig": kubeconfig, "qps": 5000, "burst": 5000},
        }
        options = flags(config=self._write("scheduler.json", json.dumps(config)), secure_port=0)
        return Daemon(self.logs / "kube-scheduler.log", KUBERNETES / "kube-scheduler", GATES, *options)
