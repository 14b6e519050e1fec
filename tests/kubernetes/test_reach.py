"""Ways into work on the real kubelet, and between groups."""

import re
import subprocess
import urllib.request

from apps import PAGE, Visitor, service_with
from campus import BARE, SMALL
from clients import Kernel, launch
from harness import PATIENCE, eventually

SERVER = "mkdir /tmp/www; echo {text} >/tmp/www/index.html; exec httpd -f -p {port} -h /tmp/www"


def test_exec_ssh_and_forward_need_nothing_of_the_image(campus):
    script = SERVER.format(text="inside", port="127.0.0.1:6006")
    job = campus.sh(script, "--image", BARE, "--gpus", 0.5, "--env", "MINE=yes")
    campus.reaches(job, "running")
    done = campus.run("exec", job, "--", "sh", "-c", "echo $MINE $CUDA_DEVICE_SM_LIMIT_0; echo no >&2; exit 4")
    assert (done.stdout, done.stderr, done.returncode) == ("yes 50\n", "no\n", 4)
    assert campus.ok("ssh", job, "--", "echo $MINE $(hostname)") == f"yes tenure-{job}-0\n"

    big = bytes(range(256)) * 20_000
    command = [campus.program, "exec", str(job), "--", "cat"]
    login = {"TENURE_URL": campus.url, "TENURE_TOKEN": campus.token}
    assert subprocess.run(command, input=big, env=login, capture_output=True, timeout=PATIENCE).stdout == big

    with campus.spawn("forward", job, 6006, "--local-port", 0) as forward:
        try:
            url = "http://" + re.match(r"127\.0\.0\.1:\d+", forward.stdout.readline())[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert direct.open(url, timeout=PATIENCE).read() == b"inside\n"
        finally:
            forward.terminate()


def test_a_pod_that_is_slow_to_begin_can_be_entered_once_it_runs(campus):
    for _ in range(3):  # with so little CPU, about every other is seen to run before its door is open
        job = campus.running("--project", "pa", "--cpus", "0.01", "--memory", "128Mi")
        assert campus.ok("exec", job, "--", "echo", "in") == "in\n"


def test_a_service_answers_through_the_proxy(campus):
    script = SERVER.format(text="$TENURE_WORKLOAD", port="127.0.0.1:$PORT")
    options = ["--project", "pa", "--replicas", 2, "--gpus", 0.25, *SMALL, "--json"]
    campus.ok("service", "create", "web", *options, "--", "sh", "-c", script)
    (made,) = campus.request("GET", "/api/v1/services").json
    service = service_with(campus, made["id"], 2)
    visitor = Visitor(service["url"], campus.token)
    answers = {int(visitor.get().text) for _ in range(10)}
    assert answers == {replica["workload"] for replica in service["replicas"]}


def test_jupyterlab_answers_through_the_proxy(campus):
    _, browser = launch(campus)
    assert "<title>JupyterLab</title>" in browser.get("/lab", PAGE).text
    assert Kernel(browser).run("import os; print(os.environ['CUDA_DEVICE_SM_LIMIT_0'])") == "25\n"


def test_another_group_is_blocked_until_a_rule_lets_it_in(campus):
    jobs = [campus.sh(SERVER.format(text="ours", port=8000), project=name) for name in ("pa", "thesis", "pb")]
    address = [campus.reaches(job, "running")["address"] for job in jobs][0]
    _, same_group, other_group = jobs

    def fetched_by(job, patience=1):
        campus.cluster.settle_network()
        return campus.run("exec", job, "--", "timeout", patience, "wget", "-qO-", f"http://{address}:8000").stdout

    assert eventually(lambda: fetched_by(same_group)) == "ours\n"
    assert fetched_by(other_group) == ""
    wrong = campus.json("network", "allow", "--from", "b", "--to", "a", "--port", 8001)
    assert fetched_by(other_group) == ""
    right = campus.json("network", "allow", "--from", "b", "--to", "a", "--port", 8000)
    assert fetched_by(other_group, patience=30) == "ours\n"
    for rule in wrong, right:
        campus.ok("network", "remove", rule["id"])
    assert fetched_by(other_group) == ""

    # Even its own group's work is let through a pod's door only with that attempt's token.
    knock = f"{{ cat $0; printf '\\0\\0\\100\\37'; sleep 1; }} | nc {address} 61470 | head -c1"
    assert campus.ok("exec", same_group, "--", "sh", "-c", knock, "/tenure/plan/token") == ""
    assert campus.ok("exec", jobs[0], "--", "sh", "-c", knock, "/tenure/plan/token") == "!"
