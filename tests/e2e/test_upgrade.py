"""What an earlier release has stored opens whole."""

import json
import sqlite3
from pathlib import Path

import databases
import pytest
from harness import REPOSITORY, Server, eventually, summary_of
from storage import archived

RELEASED = "000[1-6]_*.sql"


def released_folder(data):
    """A data folder with the released schema, the rows of released_site.sql and job 1's files."""
    (data / "work/workloads/1/files").mkdir(parents=True)
    (data / "work/workloads/1/log").write_text("hello\n")
    database = sqlite3.connect(data / "tenure.db", isolation_level=None)
    database.execute("CREATE TABLE migrations (name TEXT PRIMARY KEY)")
    for file in sorted((REPOSITORY / "src/store/migrations").glob(RELEASED)):
        if ".postgres" not in file.suffixes:
            database.executescript(file.read_text())
    database.executescript(Path(__file__).with_name("released_site.sql").read_text())
    [[mark]] = database.execute("SELECT body FROM documents WHERE name = 'data_folder'")
    (data / "tenure.id").write_text(json.dumps(json.loads(mark) | {"host": "", "path": ""}))
    database.close()


@pytest.fixture(params=["in place", "through a backup"])
def upgraded(request, tmp_path):
    database = databases.new() if request.param != "in place" else None
    server = Server(tmp_path, "--simulated-gpus", "8", database=database)
    server.token = "tenure_admin"
    released_folder(server.data)
    if request.param != "in place":
        server.ok("backup", "site.backup", "--data", server.data)
        for part in server.data.glob("tenure.db*"):
            part.unlink()
        server.ok("restore", "site.backup", *server.storage)
    yield server.start()
    server.close()


def test_a_released_site_keeps_its_records_and_its_work_goes_on(upgraded):
    server, as_ada = upgraded, {"TENURE_TOKEN": "tenure_ada"}
    assert (server.show(1)["state"], server.ok("logs", 1, **as_ada)) == ("succeeded", "hello\n")
    assert server.request("GET", "/api/v1/workload-summaries?all=true").json[0] == summary_of(server.show(1))
    assert [(loan["lender"], loan["gpus"]) for loan in server.json("loans", "--all")] == [("nlp", 1)]
    assert [(each["user"], each["state"]) for each in server.json("request", "list")] == [("ada", "pending")]
    assert server.request("GET", "/api/v1/audit").json[0]["action"] == "firstStart"

    # Their variables were stored in clear, and their groups had no archives.
    server.reaches(2, "succeeded")
    assert server.ok("logs", 2) == "waited\n" and archived(server, 2)["state"] == "done"
    server.ok("rerun", 1, **as_ada)
    eventually(lambda: server.ok("logs", 1).count("hello\n") == 2, "the rerun")
    assert server.submit(command=["true"]) == 3
    create = ("volume", "create", "data", "--group", "vision", "--size")
    assert "quota of 1Gi" in server.error(*create, "2Gi", **as_ada)
    server.ok(*create, "512Mi", **as_ada)
