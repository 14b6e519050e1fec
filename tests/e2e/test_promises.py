"""Programs that were written against a release keep working, and what it stored opens whole."""

import copy
import json

import pytest
import releases
from harness import Server
from releases import losses

RELEASES = releases.recorded("*")
WITH_PEERS = releases.recorded("scratch/*") | releases.recorded("directory/*")


@pytest.fixture(params=RELEASES)
def release(request):
    return RELEASES[request.param]


def facts_of(document):
    """What a client may count on, and what it must send, by route."""
    given, demanded = set(), set()

    def walk(schema, at, is_sent, above=()):
        if (name := schema.get("$ref", "").split("/")[-1]) in above:
            return
        schema, above = (document["components"]["schemas"][name], (*above, name)) if name else (schema, above)
        types = schema.get("type", [])
        given.update(f"{at}: {word}" for word in [*([types] if isinstance(types, str) else types), *schema.get("enum", [])])
        (demanded if is_sent else given).update((at, key) for key in schema.get("required", []))
        parts = schema.get("properties", {}) | {key: schema[key] for key in ("items", "additionalProperties") if isinstance(schema.get(key), dict)}
        for key, part in parts.items():
            walk(part, f"{at}.{key}", is_sent, above)
        for part in schema.get("allOf", []) + schema.get("oneOf", []) + schema.get("anyOf", []):
            walk(part, at, is_sent, above)

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method} {path}"
            for one in operation.get("parameters", []):
                walk({"type": "object", "properties": {one["name"]: one["schema"]}, "required": [one["name"]] * one.get("required", False)}, route + " ?", True)
            given.add(route + " ?: object")
            for status, body in {"body": operation.get("requestBody", {}), **operation["responses"]}.items():
                given.add(f"{route} {status}")
                for media, content in body.get("content", {}).items():
                    walk(content.get("schema", {}), f"{route} {status} {media}", status == "body")
    return given, demanded


def breaks(old, new):
    (was_given, was_demanded), (given, demanded) = facts_of(old), facts_of(new)
    return (was_given - given) | {(at, key) for at, key in demanded - was_demanded if f"{at}: object" in was_given}


def test_routes_fields_commands_and_options_only_grow(release, server):
    document = json.loads(server.ok("openapi"))
    assert breaks(release["openapi"], document) == set()
    assert set(release["commands"]) - set(releases.options_of_commands()) == set()
    server.apply(release["site_file"])


@pytest.mark.parametrize(
    "change",
    [
        lambda document: document["paths"]["/api/v1/loans"].clear(),
        lambda document: document["components"]["schemas"]["Workload"]["properties"].pop("gpus"),
        lambda document: document["components"]["schemas"]["Submission"].update(required=["name"]),
    ],
)
def test_a_break_would_be_noticed(release, change):
    changed = copy.deepcopy(release["openapi"])
    change(changed)
    assert breaks(release["openapi"], changed)


def test_a_released_site_gives_the_answers_that_it_gave(release, tmp_path):
    server = releases.restore(release, Server(tmp_path, "--simulated-gpus", "8"))
    try:
        answers = releases.answers_of(server, release["answers"])
        answers["policy"] = [one for one in answers["policy"] if one["name"] in {old["name"] for old in release["answers"]["policy"]}]
        assert losses(release["answers"], answers) == []
        assert "are sound" in server.ok("check", *server.storage)
        assert len(server.json("service", "list")) == len(server.json("workspace", "list")) == 1
        job = server.submit("--project", "pa", "--no-volumes", "--secret", "KEY", command=("sh", "-c", 'test "$KEY" = sample'))
        server.ok("wait", job)
    finally:
        server.close()


@pytest.mark.parametrize("name", WITH_PEERS)
def test_released_records_of_scratch_and_of_a_directory_open_whole(name, tmp_path):
    release = WITH_PEERS[name]
    server = releases.restore(release, Server(tmp_path, "--simulated-gpus", "4"))
    try:
        answers = releases.answers_of(server, release["answers"])
        if inbox := answers.get("notifications"):
            # Once another term has begun, the server tells of its review as it starts.
            for review in [one for one in inbox["notifications"] if one["kind"] == "review"]:
                inbox["notifications"].remove(review)
                inbox["unread"] -= 1
        # That only tells how the server was started.
        assert set(losses(release["answers"], answers)) <= {"/scratch/enabled"}
        assert server.json("check", *server.storage)["faults"] == []
    finally:
        server.close()


def test_the_released_sites_have_every_kind_of_record_that_lasts():
    tables, filled = set(), set()
    for release in releases.recorded("**/*").values():
        for line in map(json.loads, release["backup"].splitlines()):
            if isinstance(line, list):
                filled.add(table)
            elif table := line.get("table"):
                tables.add(table)
    assert tables - filled <= {"app_passes", "deliveries", "discarded_disks", "used_id_tokens"}
