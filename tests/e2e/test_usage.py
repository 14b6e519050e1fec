"""Who sees whose usage, and its other forms. tests/api has the sums."""

import csv
import datetime
import json
import re
import socket
import subprocess
import urllib.parse
import urllib.request

import pytest
from harness import REPOSITORY, eventually


@pytest.fixture
def server(server):
    """In a term that began last month, since usage and allowances begin afresh with each."""
    last_month = datetime.date.today().replace(day=1) - datetime.timedelta(days=1)
    server.apply(f"term: {{starts: [{last_month:%m}-01]}}")
    return server


def test_each_sees_the_usage_that_is_theirs_to_see(server, person):
    for user, project in ("owner", "work"), ("member", "work"), ("outsider", "away"):
        server.reaches(person(user).submit(project), "running")
    everyone = {"owner", "member", "outsider"}
    for user, seen in {"owner": {"owner"}, "group-member": set(), "project-manager": everyone - {"outsider"},
                       "group-admin": everyone - {"outsider"}, "manager": everyone}.items():
        report = person(user).request("GET", "/usage?by=user").json
        assert {row["name"] for row in report["rows"]} == seen, user
        assert not any(f",{other}," in person(user).ok("usage", "--by", "user", "--csv") for other in everyone - seen)
    assert person("owner").request("GET", "/usage?user=member").json["rows"] == []


def test_the_table_the_csv_and_the_metrics_agree(labs):
    labs.apply("pools: [{name: default, prices: {spot: 3600}}]")
    labs.ok("wait", labs.submit("--project", "pa", "--gpus", 2, "--tier", "spot", command=("sleep", "2")))
    (row,) = labs.json("usage", "--by", "project")["rows"]
    assert row["name"] == "pa" and row["cost"] >= 4 and round(row["spot"] * 3600) == round(row["cost"])
    (line,) = csv.DictReader(labs.ok("usage", "--by", "project", "--csv").removeprefix("\ufeff").splitlines())
    assert (line["project"], float(line["cost"])) == ("pa", round(row["cost"], 4))
    metric = re.search(r'tenure_cost_total\{group="a",project="pa",user="admin",tier="spot"} (.*)', labs.request("GET", "/metrics").text)
    assert float(metric[1]) == row["cost"] and f"{row['cost']:.2f}" in labs.ok("usage")
    assert "is after" in labs.error("usage", "--from", "2099-01-01")


def test_an_admin_raises_a_spent_allowance(labs):
    labs.ok("project", "set", "pa", "--allowance", 0.001)
    labs.running("--project", "pa", "--gpus", 4)
    eventually(lambda: "spent" in labs.ok("allowances"), "it to be spent")
    eventually(lambda: "nothing new starts until" in labs.ok("notifications"), "the warning")
    assert {one["group"] for one in labs.json("notifications")["notifications"]} == {"a"}
    held = labs.submit("--project", "pa", "--gpus", 1)
    assert "has spent its allowance" in labs.ok("why", held)
    labs.ok("project", "set", "pa", "--allowance", 100)
    labs.reaches(held, "running")


def test_prometheus_scrapes_the_server_and_answers_each_query_of_the_dashboard(labs, tmp_path):
    labs.apply("projects: [{name: pb, allowance: {gpu_hours: 9}}]")
    labs.running("--project", "pb", "--gpus", 6)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    job = {"job_name": "tenure", "authorization": {"credentials": labs.token}, "static_configs": [{"targets": [labs.address]}]}
    (tmp_path / "prometheus.yaml").write_text(json.dumps({"global": {"scrape_interval": "200ms"}, "scrape_configs": [job]}))
    panels = json.loads((REPOSITORY / "deploy/grafana/tenure.json").read_text())["panels"]

    def answers(query):
        query = re.sub(r"\$__\w+", "1m", query).replace("$group", ".*")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            return json.load(direct.open(f"http://{address}/api/v1/query?query={urllib.parse.quote(query)}"))["data"]["result"]
        except OSError:
            return None

    options = ["--config.file=prometheus.yaml", "--storage.tsdb.path=series", f"--web.listen-address={address}"]
    with subprocess.Popen(["prometheus", *options], cwd=tmp_path, stderr=subprocess.DEVNULL) as prometheus:
        try:
            for panel in panels:
                for target in panel["targets"]:
                    eventually(lambda: answers(target["expr"]), panel["title"])
        finally:
            prometheus.kill()
