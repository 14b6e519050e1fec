"""Installs deploy/chart: Helm renders it, and the objects are applied as they come."""

import json
import subprocess

import yaml

from . import images
from .api import ApiError
from .programs import KUBERNETES, REPOSITORY, eventually

RELEASE = SERVICE_ACCOUNT = "tenure"


class ChartError(Exception):
    pass


def render_chart(namespace="tenure", values=None):
    words = [KUBERNETES / "helm", "template", RELEASE, REPOSITORY / "deploy/chart", "--values=-"]
    words += [f"--namespace={namespace}", "--kube-version=1.34.0"]
    values = {"image": images.TENURE} | (values or {})
    done = subprocess.run(words, input=json.dumps(values), capture_output=True, text=True)
    if done.returncode != 0:
        raise ChartError(done.stderr)
    return [each for each in yaml.load_all(done.stdout, yaml.CSafeLoader) if each]


def install(api, namespace, values, run_server):
    api.apply_object({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}})
    objects = render_chart(namespace, values)
    server = [each for each in objects if each["kind"] in ("PersistentVolumeClaim", "Deployment")]
    for each in objects:
        if each not in server:
            api.apply_object(each)
    _until_guarded(api, namespace)
    for each in server if run_server else []:
        api.apply_object(each)


def _until_guarded(api, namespace):
    """The API server takes a second to load a policy. Dry runs show when each has begun to refuse."""

    def is_refused(client, metadata, policy):
        try:
            client.create("/api/v1/namespaces", {"metadata": metadata}, dryRun="All")
        except ApiError as error:
            return f"{namespace}-{policy}" in error.message

    server = api.as_user(f"system:serviceaccount:{namespace}:{SERVICE_ACCOUNT}")
    eventually(lambda: is_refused(server, {"name": "probe"}, "confinement"), "the server to be confined")
    project = {"name": "probe", "labels": {"tenure/site": namespace}}
    eventually(lambda: is_refused(api, project, "admission"), "the projects to be guarded")
