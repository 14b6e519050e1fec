"""The chart: what it renders, what its service account may do, and what its policies refuse."""

import itertools
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from cluster import ApiError, ChartError, eventually, render_chart
from cluster.api import ignoring

SITE = {"tenure/site": "tenure"}
GATE = {"schedulingGates": [{"name": "tenure/admission"}]}
PROJECT, FOREIGN = "tenure-chart", "tenure-chart-foreign"
CONTROLLER = "system:serviceaccount:kube-system:replicaset-controller"

POD = {"containers": [{"name": "main", "image": "none"}], "nodeSelector": {"chart": "test"}}
LABELS = {"app": "chart"}
TEMPLATE = {"metadata": {"labels": LABELS}, "spec": POD | GATE}
REPLICAS = {"replicas": 0, "selector": {"matchLabels": LABELS}, "template": TEMPLATE}
JOB = {"suspend": True, "template": {"spec": POD | GATE | {"restartPolicy": "Never"}}}
CLAIM = {"devices": {"requests": [{"name": "gpu", "exactly": {"deviceClassName": "gpu.nvidia.com"}}]}}
STORAGE = {"accessModes": ["ReadWriteMany"], "storageClassName": "none"}
# Each kind's version and a spec.
GUARDED = {
    "Pod": ("v1", POD | GATE),
    "ReplicationController": ("v1", REPLICAS | {"selector": LABELS}),
    "Deployment": ("apps/v1", REPLICAS),
    "ReplicaSet": ("apps/v1", REPLICAS),
    "StatefulSet": ("apps/v1", REPLICAS),
    "DaemonSet": ("apps/v1", {"selector": {"matchLabels": LABELS}, "template": TEMPLATE}),
    "Job": ("batch/v1", JOB),
    "CronJob": ("batch/v1", {"schedule": "@daily", "jobTemplate": {"spec": JOB}}),
    "ResourceClaim": ("resource.k8s.io/v1", CLAIM),
    "ResourceClaimTemplate": ("resource.k8s.io/v1", {"spec": CLAIM}),
    "NetworkPolicy": ("networking.k8s.io/v1", {"podSelector": {}}),
}
KINDS = GUARDED | {
    "ConfigMap": ("v1", None),
    "Secret": ("v1", None),
    "Service": ("v1", {"ports": [{"port": 80}]}),
    "PersistentVolumeClaim": ("v1", STORAGE | {"resources": {"requests": {"storage": "1Gi"}}}),
    "Namespace": ("v1", None),
    "PersistentVolume": ("v1", STORAGE | {"capacity": {"storage": "1Gi"}, "hostPath": {"path": "/none"}}),
    "Queue": ("scheduling.volcano.sh/v1beta1", {"weight": 1}),
}


def sample(kind, namespace=PROJECT, name="sample", labels=SITE, **changes):
    version, spec = KINDS[kind]
    metadata = {"name": name, "labels": labels} | ({"namespace": namespace} if namespace else {})
    body = {"apiVersion": version, "kind": kind, "metadata": metadata}
    return body | ({"spec": spec | changes} if spec else {})


def refused(reason):
    return pytest.raises(ApiError, match=f"^403: .*{re.escape(reason)}")


def try_to_make(api, body):
    return api.create(api.path_of(body).rpartition("/")[0], body, dryRun="All")


def by_kind(values):
    return {each["kind"]: each for each in render_chart("lab", values)}


@pytest.fixture(scope="module")
def admin(cluster):
    return cluster.api


@pytest.fixture(scope="module")
def tenure(cluster, admin):
    """The server's own client. PROJECT is its namespace, and FOREIGN somebody else's."""
    client = admin.with_token(cluster.token_for("tenure", "tenure"))
    client.apply_object(sample("Namespace", None, PROJECT))
    admin.apply_object(sample("Namespace", None, FOREIGN, labels={}))
    paths = [f"/api/v1/namespaces/{name}" for name in (PROJECT, FOREIGN)]
    eventually(lambda: all(admin.find(f"{path}/serviceaccounts/default") for path in paths))
    yield client
    # Deleting a namespace empties it, whatever the policies keep others from deleting.
    client.apply_object(sample("NetworkPolicy"))
    client.apply_object(sample("Deployment", replicas=1))
    for path in paths:
        admin.delete(path)
    eventually(lambda: not any(map(admin.find, paths)), "the namespaces to go")


@pytest.fixture
def make(admin, tenure):
    """Makes an object for one test, as Tenure unless told otherwise, and gives its path."""
    made = []

    def apply(body, api=tenure):
        made.append((api, admin.path_of(body)))
        api.apply_object(body)
        return made[-1][1]

    yield apply
    for api, path in made:
        with ignoring(404):
            api.delete(path, {"propagationPolicy": "Background"})
        eventually(lambda: not admin.find(path), f"{path} to go")


# Options

BUNDLED, EXTERNAL = {"postgresql": {"bundled": True}}, {"postgresql": {"existingSecret": "database"}}
STANDBY = {"standby": True, "data": {"accessMode": "ReadWriteMany"}}
EXTRAS = {
    "pullSecrets": ["registry"],
    "settings": {"patience": "2m"},
    "signInSecret": "sign-in",
    "programs": "/programs",
    "extraArgs": ["--recover-admin"],
    "extraEnv": [{"name": "TZ", "value": "UTC"}],
    "extraVolumes": [{"name": "programs", "hostPath": {"path": "/programs"}}],
    "extraVolumeMounts": [{"name": "programs", "mountPath": "/programs"}],
    "nodeSelector": {"role": "head"},
    "tolerations": [{"operator": "Exists"}],
}
INGRESS = {
    "appsDomain": "https://apps.example.edu",
    "ingress": {"host": "tenure.example.edu", "className": "nginx", "tlsSecret": "tls"},
}


def test_every_combination_of_options_is_accepted(admin):
    databases = [{}, BUNDLED, EXTERNAL, BUNDLED | STANDBY, EXTERNAL | STANDBY]
    accounts = [{"accounts": how} for how in ("none", "files", "sssd")]
    combinations = itertools.product(databases, accounts, [{}, INGRESS], [{}, EXTRAS])
    values = [a | b | c | d for a, b, c, d in combinations]
    values += [{"data": {"existingClaim": "mine"}}]
    values += [{"data": {"ownership": "fsGroup", "storageClass": "local"}}]
    with ThreadPoolExecutor(2) as pool:
        renderings = pool.map(lambda each: render_chart("default", each), values)
        distinct = {repr(body): body for objects in renderings for body in objects}
    for body in distinct.values():
        admin.apply_object(body, dryRun="All", fieldValidation="Strict")


@pytest.mark.parametrize(
    "values, reason",
    [
        ({"image": ""}, "set image"),
        (STANDBY, "standby needs PostgreSQL"),
        (BUNDLED | {"standby": True}, "set data.accessMode to ReadWriteMany"),
        ({"postgresql": {"bundled": True, "existingSecret": "database"}}, "not both"),
        ({"settings": {"namespace": "other"}}, "settings.namespace comes from"),
        ({"accounts": "ldap"}, "accounts"),
        ({"stanby": True}, "stanby"),
    ],
)
def test_a_bad_combination_fails_with_its_reason(values, reason):
    with pytest.raises(ChartError, match=reason):
        render_chart("tenure", values)


def test_options_reach_the_server():
    objects = by_kind(EXTERNAL | INGRESS | EXTRAS | {"image": "tenure:1"})
    settings = yaml.safe_load(objects["ConfigMap"]["data"]["kubernetes.yaml"])
    own = {"namespace": "lab", "image": "tenure:1", "pull_secrets": ["registry"]}
    assert settings == own | EXTRAS["settings"]
    pod = objects["Deployment"]["spec"]["template"]
    assert pod["metadata"]["labels"]["tenure/role"] == "server"
    expected = {"--database=$(DATABASE_URL)", "--apps-domain=https://apps.example.edu", "--recover-admin"}
    assert expected < set(pod["spec"]["containers"][0]["args"])
    hosts = [rule["host"] for rule in objects["Ingress"]["spec"]["rules"]]
    assert hosts == ["tenure.example.edu", "*.apps.example.edu"]


# Nobody gets round Tenure


@pytest.mark.parametrize("kind", GUARDED)
def test_an_admin_makes_no_work_in_a_project(admin, tenure, kind):
    with refused("only Tenure may create"):
        try_to_make(admin, sample(kind))
    try_to_make(admin, sample(kind, FOREIGN))


@pytest.mark.parametrize(
    "kind, part, change",
    [
        ("Pod", "", {"activeDeadlineSeconds": 5}),
        ("Pod", "/ephemeralcontainers", {"ephemeralContainers": [{"name": "debug", "image": "none"}]}),
        ("Deployment", "", {"template": {"spec": {"schedulingGates": None}}}),
        ("Job", "", {"parallelism": 9}),
        ("NetworkPolicy", "", {"ingress": [{}]}),
    ],
)
def test_an_admin_changes_no_spec(admin, make, kind, part, change):
    with refused("only Tenure may change the spec"):
        admin.patch(make(sample(kind)) + part, {"spec": change})
    admin.patch(make(sample(kind, FOREIGN), admin) + part, {"spec": change})


def test_an_admin_resizes_no_pod(admin, make):
    containers = [POD["containers"][0] | {"resources": {"requests": {"cpu": "1"}}}]
    more = [{"op": "replace", "path": "/spec/containers/0/resources/requests/cpu", "value": "2"}]
    with refused("only Tenure may change the spec"):
        admin.patch(make(sample("Pod", containers=containers)) + "/resize", more)
    admin.patch(make(sample("Pod", FOREIGN, containers=containers), admin) + "/resize", more)


def test_only_tenure_deletes_a_network_policy(admin, tenure, make):
    path = make(sample("NetworkPolicy"))
    for target in path, path.rpartition("/")[0]:
        with refused("only Tenure may delete networkpolicies"):
            admin.delete(target)
    tenure.delete(path)


@pytest.mark.parametrize("user", [CONTROLLER, "system:serviceaccount:kube-system:job-controller"])
def test_a_controller_makes_only_gated_pods(admin, tenure, user):
    with refused("must wait at the scheduling gate"):
        try_to_make(admin.as_user(user), sample("Pod", schedulingGates=[]))
    try_to_make(admin.as_user(user), sample("Pod"))
    try_to_make(tenure, sample("Pod", schedulingGates=[]))


def test_only_tenure_opens_the_gate(admin, tenure, make):
    path, opening = make(sample("Pod")), {"spec": {"schedulingGates": None}}
    for other in admin, admin.as_user(CONTROLLER):
        with refused("only Tenure may remove the scheduling gate"):
            other.patch(path, opening)
    tenure.patch(path, opening)


@pytest.mark.parametrize("part", ["", "/status"])
def test_only_tenure_changes_its_marks(admin, tenure, make, part):
    pod, namespace = make(sample("Pod")), f"/api/v1/namespaces/{PROJECT}"
    changes = [{"labels": {"tenure/site": None}}, {"labels": {"tenure/site": "other"}}]
    changes += [{"labels": {"tenure/group": "b"}}, {"annotations": {"tenure/start": "1"}}]
    for path, change in itertools.product([pod, namespace], changes):
        with refused("only Tenure may change labels and annotations"):
            admin.patch(path + part, {"metadata": change})
        admin.patch(path + part, {"metadata": {"labels": {"colour": "red"}}}, dryRun="All")
    for change in changes:
        tenure.patch(pod, {"metadata": change})


def test_kubernetes_still_does_its_work(cluster, admin, tenure, make):
    def pods(phase):
        return admin.list(f"/api/v1/namespaces/{PROJECT}/pods", fieldSelector=f"status.phase={phase}")

    cluster.add_nodes(["chart"], kind="nvidia", labels=POD["nodeSelector"])
    try:
        claim = make(sample("ResourceClaim"))
        spec = POD | GATE | {"resourceClaims": [{"name": "gpu", "resourceClaimName": "sample"}]}
        deployment = make(sample("Deployment", template=TEMPLATE | {"spec": spec}))
        cluster.kubectl("scale", f"--namespace={PROJECT}", "deployment/sample", "--replicas=1")
        [pod] = eventually(lambda: pods("Pending"))
        path = f"/api/v1/namespaces/{PROJECT}/pods/{pod['metadata']['name']}"
        tenure.patch(path, {"spec": {"schedulingGates": None}})
        eventually(lambda: pods("Running"), "the pod to be bound")
        assert "allocation" in admin.get(claim)["status"]

        admin.delete(path)
        eventually(lambda: not admin.find(path) and pods("Pending"), "the pod to be replaced")
        eventually(lambda: "allocation" not in admin.get(claim)["status"], "the claim to be freed")
        tenure.delete(deployment, {"propagationPolicy": "Foreground"})
        eventually(lambda: not admin.find(deployment) and not pods("Pending"), "the pods to be collected")
    finally:
        cluster.remove_node("chart")


# Tenure keeps to its own

WRITTEN = """Pod ResourceClaim Secret ConfigMap Service PersistentVolumeClaim NetworkPolicy Deployment
    Job""".split()


@pytest.mark.parametrize("kind", WRITTEN)
def test_tenure_writes_only_in_its_namespaces(tenure, kind):
    for namespace in FOREIGN, "kube-system":
        with refused("Tenure may act only in tenure"):
            try_to_make(tenure, sample(kind, namespace))
    for namespace in PROJECT, "tenure":
        tenure.apply_object(sample(kind, namespace), dryRun="All")


def test_tenure_reaches_only_its_own_pods(admin, tenure, make):
    def evict(path):
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "sample"}}
        tenure.create(f"{path}/eviction", eviction)

    own, foreign = make(sample("Pod")), make(sample("Pod", FOREIGN), admin)
    for method, part in itertools.product(["GET", "POST"], ["/exec?command=id&stdout=1", "/portforward"]):
        with refused("Tenure may act only in tenure"):
            tenure.request(method, foreign + part)
        with pytest.raises(ApiError, match="^400: .*does not have a host"):
            tenure.request(method, own + part)
    for end in evict, tenure.delete:
        with refused("Tenure may act only in tenure"):
            end(foreign)
    evict(own)


def test_tenure_makes_only_its_own_namespaces(tenure):
    with refused("must begin with tenure-"):
        try_to_make(tenure, sample("Namespace", None, "elsewhere"))
    for labels in {}, {"tenure/site": "other"}:
        with refused("only if it is labelled"):
            try_to_make(tenure, sample("Namespace", None, "tenure-new", labels))
    try_to_make(tenure, sample("Namespace", None, "tenure-new"))


@pytest.fixture
def volcano(cluster, admin):
    was_there = admin.find("/apis/scheduling.volcano.sh/v1beta1/queues")
    cluster.install_volcano_crd()
    yield
    if not was_there:
        cluster.remove_volcano_crd()


def test_tenure_adopts_nothing(volcano, admin, tenure, make):
    foreign, own = [f"/api/v1/namespaces/{FOREIGN}"], [f"/api/v1/namespaces/{PROJECT}"]
    for kind in "PersistentVolume", "Queue":
        foreign.append(make(sample(kind, None, "foreign", labels={}), admin))
        own.append(make(sample(kind, None, "own")))
        with refused("only if it is labelled"):
            try_to_make(tenure, sample(kind, None, labels={}))
    for path in foreign:
        with refused("only if it is labelled"):
            tenure.patch(path, {"metadata": {"labels": SITE}})
        with refused("only if it is labelled"):
            tenure.delete(path)
    for path in own:
        tenure.patch(path, {"metadata": {"labels": SITE | {"colour": "red"}}}, dryRun="All")
        tenure.delete(path, dryRun="All")


def test_tenure_reads_no_secret_but_its_pull_secrets(admin, tenure, make):
    for body in render_chart("tenure", {"pullSecrets": ["chart-pull"]}):
        if body["kind"] in ("Role", "RoleBinding") and not admin.find(admin.path_of(body)):
            make(body, admin)
    named = make(sample("Secret", "tenure", "chart-pull"))
    for path in make(sample("Secret", "tenure")), make(sample("Secret")), "/api/v1/secrets":
        with refused('resource "secrets"'):
            tenure.get(path)

    def is_readable():
        with ignoring(403):
            return tenure.get(named)

    eventually(is_readable, "the role to be in force")


def test_tenure_has_no_other_rights(admin, tenure):
    for kind in "DaemonSet", "StatefulSet", "CronJob":
        with refused("cannot create resource"):
            try_to_make(tenure, sample(kind))
    with refused("cannot patch resource"):
        tenure.patch("/api/v1/nodes/real", {"spec": {"unschedulable": True}}, dryRun="All")
    with refused("cannot delete resource"):
        policies = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
        tenure.delete(f"{policies}/tenure-confinement", dryRun="All")
    for path in "/api/v1/nodes", "/api/v1/pods", "/api/v1/events", "/apis/resource.k8s.io/v1/resourceslices":
        tenure.list(path)
