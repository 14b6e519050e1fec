"""The server's ways of coming to a cluster."""

import http.server
import json
import subprocess
import threading

import pytest
import yaml
from campus import SMALL, login_for, private_image
from harness import PROGRAM, Server, eventually


def refusal(folder, **settings):
    file = folder / "kubernetes.yaml"
    file.write_text(yaml.safe_dump({"image": "tenure"} | settings, sort_keys=False))
    words = [PROGRAM, "serve", "--data", folder / "data", "--listen", "127.0.0.1:0", "--kubernetes", file]
    done = subprocess.run(words, capture_output=True, text=True, timeout=60, env={})
    assert done.returncode == 1, done.stderr
    return done.stderr


def changed_kubeconfig(cluster, folder, server=None, user=None):
    config = yaml.safe_load(cluster.kubeconfig.read_text())
    config["clusters"][0]["cluster"] |= server or {}
    config["users"][0]["user"] = user or config["users"][0]["user"]
    (folder / "kubeconfig").write_text(json.dumps(config))
    return "kubeconfig"


@pytest.mark.parametrize(
    "change, message",
    [
        ({"server": {"server": "https://127.0.0.1:9"}}, "The API server does not answer"),
        ({"server": {"insecure-skip-tls-verify": True}}, "only to a server that it can verify"),
        ({"user": {"token": "wrong"}}, "does not accept Tenure's credentials"),
        ({"user": {"exec": {"command": "login"}}}, "runs no `exec` plugin"),
    ],
)
def test_a_first_start_says_why_it_cannot_reach_the_cluster(cluster, tmp_path, change, message):
    assert message in refusal(tmp_path, kubeconfig=changed_kubeconfig(cluster, tmp_path, **change))


def test_a_balancer_with_no_server_behind_it_counts_as_no_answer(cluster, tmp_path):
    class Balancer(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(503)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Balancer) as balancer:
        threading.Thread(target=balancer.serve_forever, daemon=True).start()
        there = {"server": f"http://127.0.0.1:{balancer.server_port}"}
        message = refusal(tmp_path, kubeconfig=changed_kubeconfig(cluster, tmp_path, there))
        balancer.shutdown()
    assert "The API server does not answer (status 503" in message


def test_bad_settings_and_missing_rights_are_named(cluster, tmp_path):
    assert "line 2: unknown key 'namespce'; did you mean 'namespace'" in refusal(tmp_path, namespce="x")
    assert "not running in a pod" in refusal(tmp_path)
    powerless = str(cluster.kubeconfig_for("default", "default"))
    assert "unknown context 'other'" in refusal(tmp_path, kubeconfig=powerless, context="other")
    assert "cannot list resource" in refusal(tmp_path, kubeconfig=powerless)


def test_the_chart_runs_the_server_in_the_cluster_with_the_sites_pull_secret(cluster, tmp_path):
    api = cluster.api
    api.apply_object({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "inside"}})
    login = {".dockerconfigjson": login_for(cluster)}
    secret = {"metadata": {"name": "site"}, "type": "kubernetes.io/dockerconfigjson", "stringData": login}
    api.create("/api/v1/namespaces/inside/secrets", secret)
    here = {"kubernetes.io/hostname": "real"}
    values = {"nodeSelector": here, "pullSecrets": ["site"], "settings": {"porter_nodes": here}}
    cluster.install_chart("inside", values, run_server=True)
    try:
        cluster.kubectl("-n", "inside", "rollout", "status", "deployment/tenure", "--timeout=60s")
        (pod,) = api.list("/api/v1/namespaces/inside/pods", labelSelector="tenure/role=server")
        server = Server(tmp_path, database=None)
        server.address = f"{pod['status']['podIP']}:8080"
        read = ["/tenure/kit/bin/bash", "-c", "echo $(</data/tenure/admin.token)"]
        server.token = cluster.kubectl("-n", "inside", "exec", pod["metadata"]["name"], "--", *read).strip()

        job = server.running("--gpus", 0.5, *SMALL, "--image", private_image(cluster))
        assert server.ok("exec", job, "--", "sh", "-c", "echo $CUDA_DEVICE_SM_LIMIT_0") == "50\n"
        server.ok("cancel", job)
        server.reaches(job, "cancelled")
    finally:
        api.delete("/apis/apps/v1/namespaces/inside/deployments/tenure")
        eventually(lambda: not api.list("/api/v1/namespaces/inside/pods", labelSelector="tenure/role=server"))
