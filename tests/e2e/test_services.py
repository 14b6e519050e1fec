"""Services, with real processes as replicas."""

import hashlib
import json
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from apps import ECHO, PAGE, Visitor, service_with
from harness import Gate, eventually


def create(server, *options, name="chat", command=ECHO):
    made = server.ok("service", "create", name, "--cpus", 0.1, "--json", *options, "--", *command)
    return json.loads(made)


def serving(server, *options, replicas=1, **command):
    service = create(server, "--replicas", replicas, *options, **command)
    return service_with(server, service["id"], replicas), Visitor(service["url"], server.token)


def replicas_of(service):
    return [replica["workload"] for replica in service["replicas"]]


def answering(client):
    return {client.get().json["replica"] for _ in range(6)}


@contextmanager
def traffic(client, method):
    """Four clients ask without a pause. Counts the answers by replica and attempt, or by fault."""
    answers, done, lock = Counter(), threading.Event(), threading.Lock()

    def ask():
        while not done.is_set():
            try:
                reply = client.request(method, "/", b"prompt" if method == "POST" else None)
                ok = reply.status == 200
                answer = (reply.json["replica"], reply.json["attempt"]) if ok else reply.text
            except Exception as error:
                answer = repr(error)
            with lock:
                answers[answer] += 1

    threads = [threading.Thread(target=ask) for _ in range(4)]
    for thread in threads:
        thread.start()
    try:
        yield answers
    finally:
        done.set()
        for thread in threads:
            thread.join()


# A GET is sent again if its replica dies under it. A POST cannot be, so its server must finish it.
@pytest.mark.parametrize("method, graceful", [("GET", ""), ("POST", "yes")])
def test_two_replicas_keep_answering_while_one_is_evicted(labs, method, graceful):
    options = ["--project", "pb", "--gpus", 4, "--unprotected", "--env", f"GRACEFUL={graceful}"]
    service, client = serving(labs, *options, replicas=2)
    own, borrowed = replicas_of(service)
    with traffic(client, method) as answers:
        eventually(lambda: answers[own, 1] and answers[borrowed, 1])
        claimant = labs.running("--project", "pa", "--gpus", 4)
        assert labs.show(borrowed)["evictions"] == 1
        assert service_with(labs, service["id"], 1)["state"] == "degraded"
        so_far = answers[own, 1]
        eventually(lambda: answers[own, 1] > so_far + 20)
        labs.ok("cancel", claimant)
        eventually(lambda: answers[borrowed, 2])
    assert set(answers) == {(own, 1), (borrowed, 1), (borrowed, 2)}


def test_a_resize_takes_one_replica_at_a_time(server):
    service, client = serving(server, "--gpus", 1, replicas=2)
    first, second = replicas_of(service)
    with traffic(client, "GET") as answers:
        eventually(lambda: answers[first, 1] and answers[second, 1])
        server.ok("service", "resize", "chat", "--gpus", 2)
        eventually(lambda: answers[first, 2] and answers[second, 2])
    assert set(answers) == {(first, 1), (second, 1), (first, 2), (second, 2)}
    assert [server.show(replica)["gpus"] for replica in (first, second)] == [2, 2]


def test_a_request_whose_replica_dies_goes_to_one_that_became_ready_meanwhile(server):
    service, client = serving(server)
    (first,) = replicas_of(service)
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(client.get, f"/stall?{first}")
        server.ok("service", "scale", "chat", 2)
        second = replicas_of(service_with(server, service["id"], 2))[1]
        assert not reply.done()
        server.ok("cancel", first)
        assert reply.result().json["replica"] == second


def test_scaling_keeps_the_url_and_no_replica_gives_503(server):
    service, client = serving(server)
    assert service["url"] == f"http://chat-1.localhost:{server.address.split(':')[1]}/"
    server.ok("service", "scale", "chat", 3)
    three = replicas_of(service_with(server, 1, 3))
    assert answering(client) == set(three)
    server.ok("service", "scale", "chat", 1)
    assert answering(client) == {three[0]}
    server.reaches(three[2], "cancelled")

    server.ok("service", "scale", "chat", 0)
    reply = client.get()
    assert reply.status == 503 and "scaled to no replicas" in reply.json["detail"]
    assert "tenure service scale 1 1" in client.get("/", PAGE).text
    server.ok("service", "scale", "chat", 1)
    service_with(server, 1, 1)
    assert client.get().status == 200

    server.ok("service", "delete", "chat")
    assert client.get().status == 404
    eventually(lambda: not server.json("list"))
    assert create(server, "--replicas", 0)["url"] != service["url"]


def test_a_replica_gets_requests_only_while_its_check_passes(server):
    service = create(server, "--ready-path", "/health", "--env", "SICK=yes")
    eventually(lambda: "GET /health answered 503" in server.ok("service", "show", "chat"))
    reply = Visitor(service["url"], server.token).get()
    assert reply.status == 503 and "No replica of this service is ready" in reply.text
    server.ok("service", "delete", "chat")

    service, client = serving(server, "--ready-path", "/health", replicas=2)
    sick = client.post("/set", {"health": 500}).json["replica"]
    service_with(server, service["id"], 1)
    assert answering(client) == set(replicas_of(service)) - {sick}


def test_a_replica_that_exits_or_never_listens_is_explained(server):
    gate = Gate()  # how a run ended is shown only until the next is ready
    script = f'[ $TENURE_ATTEMPT = 1 ] || {gate.shell}; exec "$@"'
    service, client = serving(server, command=("sh", "-c", script, "sh", *ECHO))
    assert client.post("/exit").status == 503
    eventually(lambda: "It exited with code 3." in server.ok("service", "show", "chat"))
    gate.open()
    again = service_with(server, service["id"], 1)["replicas"]
    assert [(one["workload"], one["restarts"]) for one in again] == [(replicas_of(service)[0], 1)]

    create(server, name="deaf", command=("sleep", "600"))
    eventually(lambda: "which it was given in PORT" in server.ok("service", "show", "deaf"))


def test_a_service_outlives_the_server(server):
    service, client = serving(server, replicas=2)
    browser = Visitor.by_link(server.ok("service", "open", "chat"))
    server.stop(signal.SIGKILL)
    server.start()
    assert answering(client) == answering(browser) == set(replicas_of(service))
    assert client.get().json["attempt"] == 1
    client.post("/exit")
    eventually(lambda: client.get().json.get("attempt") == 2, "the new server to mend it")


def test_replicas_can_share_a_port_only_in_networks_of_their_own(serve, server, tmp_path):
    if "Not enforced: network" not in server.log.read_text():
        service, client = serving(server, "--port", 8000, replicas=2)
        assert answering(client) == set(replicas_of(service))
    (tmp_path / "shared").mkdir()
    shared = serve("--host-network", folder=tmp_path / "shared")
    assert "$PORT" in shared.error("service", "create", "chat", "--port", 8000, "--", "true")


def test_requests_wait_for_a_busy_replica_without_holding_up_the_api(server):
    _, client = serving(server)
    client.post("/hold")
    # More than the replica's backlog and the server's threads together.
    waiting = [client.connect() for _ in range(110)]
    head = "".join(f"{name}: {text}\r\n" for name, text in client.headers().items())
    for wire in waiting:
        wire.sendall(f"GET / HTTP/1.1\r\n{head}\r\n".encode())
    (replica,) = server.json("list")
    server.ok("exec", replica["id"], "--", "touch", "/tmp/go")
    assert {wire.makefile().readline().strip() for wire in waiting} == {"HTTP/1.1 200 OK"}


def test_replies_stream_and_bodies_pass_whole(server):
    _, client = serving(server)
    with client.open("GET", "/stream") as reply:
        assert reply.readline() == b"first\n"
        client.get("/release")
        assert reply.read() == b"second\n"
    body = bytes(range(256)) * (24 << 10)  # over the API's own limit
    echoed = client.request("PUT", "/a%2Fb/../c?d=%20", body).json
    assert echoed["digest"] == hashlib.sha256(body).hexdigest()
    assert echoed["target"] == "/a%2Fb/../c?d=%20"


def test_only_its_projects_members_get_in_and_only_while_they_are(server, person):
    service, _ = serving(server, "--project", "work")
    assert Visitor(service["url"]).get().status == 401
    assert Visitor(service["url"], "tenure_wrong").get().status == 401
    assert Visitor(service["url"], person("outsider").token).get().status == 403
    assert [entry["user"] for entry in server.json("audit", "--outcome", "refused")] == ["outsider"]

    member = Visitor(service["url"], person("member").token)
    seen = member.get("/", {"X-Forwarded-User": "admin", "X_Forwarded_User": "admin"}).json
    assert [text for name, text in seen["headers"].items() if "user" in name] == ["member"]
    assert "authorization" not in seen["headers"]
    status, wire = member.upgrade()
    assert status == 101
    server.ok("project", "remove", "work", "member")
    assert wire.read() == b""
    assert member.get().status == 403


def test_a_dry_run_counts_every_replica(labs):
    options = ["chat", "--project", "pa", "--gpus", 2, "--dry-run"]
    assert "would start, but not" not in labs.ok("service", "create", *options, "--replicas", 2)
    assert "2 of its 3 replicas would start" in labs.ok(
        "service", "create", *options, "--replicas", 3
    )
    assert labs.json("service", "list") == labs.json("list") == []


def test_bad_input_is_refused_with_its_cause_and_makes_nothing(labs):
    create(labs, "--project", "pa", "--replicas", 0, name="taken")
    for change, status, cause in [
        ({"name": None}, 400, "host name"),
        ({"name": "Chat 7B"}, 400, "host name"),
        ({"name": "a" * 41}, 400, "up to 40"),
        ({"name": "{x}"}, 400, "host name"),
        ({"name": "taken"}, 409, "already has a service taken"),
        ({"replicas": -1}, 400, "from 0 to 100"),
        ({"replicas": 101}, 400, "from 0 to 100"),
        ({"port": 80}, 400, "from 1024 to 65535"),
        ({"ready_path": "health"}, 400, "such as /health"),
        ({"ready_path": "/a\r\nb: c"}, 400, "such as /health"),
        ({"command": []}, 400, "command"),
        ({"array": "0-3"}, 400, "array is for jobs"),
        ({"gpus": 9}, 422, "8"),
    ]:
        wanted = {"name": "chat", "project": "pa", "command": ["true"]} | change
        reply = labs.request("POST", "/api/v1/services", wanted)
        assert (reply.status, cause in reply.json["detail"]) == (status, True), reply.text
    assert [service["name"] for service in labs.json("service", "list")] == ["taken"]
    assert labs.json("list", "--all") == []
    assert "service taken" in labs.error("project", "delete", "pa")
    assert "no service 'chat'" in labs.error("service", "show", "chat")
