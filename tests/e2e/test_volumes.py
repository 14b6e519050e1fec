"""Volumes' sizes, lanes and lives."""

import os
import signal
import subprocess

from harness import Gate, eventually
from storage import folder_of

MI = 1 << 20


def test_sizes_count_against_the_groups_quota(team):
    team.vera.volume("data", "600Mi", group="vision")
    create = ("volume", "create", "runs", "--project", "joint", "--size")
    assert "424Mi at most" in team.nora.error(*create, "425Mi")
    team.nora.ok(*create, "424Mi")
    assert "quota of 1Gi" in team.vera.error("volume", "resize", "data", "601Mi")
    lowered = team.server.site_file("groups: [{name: vision, storage: 1000Mi}]")
    assert "shrink or delete" in team.server.error("apply", lowered)
    assert team.vic.request("GET", "/groups/vision/storage").json["allocated"] == 1024 * MI

    request = team.vic.request("POST", "/requests", {"kind": "storage", "group": "vision", "storage": "2Gi"})
    team.server.ok("request", "approve", request.json["id"])
    team.vera.ok("volume", "resize", "data", "1600Mi")


def test_a_size_is_measured_and_a_full_volume_can_only_be_read(team):
    volume = team.vera.volume("data", "4Mi", project="detect")
    team.vic.output("detect", "head -c 5M /dev/zero > /volumes/data/big")
    eventually(lambda: team.vic.request("GET", f"/volumes/{volume}").json["full"], "a measurement")
    shown = team.vic.request("GET", f"/volumes/{volume}").json
    assert 5 * MI <= shown["used"] < 6 * MI and not shown["enforced"]
    assert "measured" in team.vic.ok("volume", "list")

    tried = team.vic.run("detect", "wc -c < /volumes/data/big; touch /volumes/data/more")
    assert f"{5 * MI}\n" in tried.stdout and "its size is 4Mi" in tried.stdout and tried.returncode == 1
    assert team.vic.put(volume, "more", b"x").status == 413
    assert "cannot shrink" in team.vera.error("volume", "resize", "data", "2Mi")
    team.vic.ok("file", "rm", "data:big")
    team.vic.output("detect", "touch /volumes/data/more")


def test_work_that_fills_twice_the_size_starts_again_read_only(team):
    team.vera.volume("data", "1Mi", project="detect")
    gate = Gate()
    job = team.vic.start("detect", f"head -c 3M /dev/zero > /volumes/data/big || exit 9; {gate.shell}")
    eventually(gate.waiting)
    team.vic.ok("volume", "show", "data")
    done = team.vic.outcome(job)
    assert done.returncode == 9 and "/volumes/data is read-only" in done.stdout


def test_an_admin_maps_each_lane_to_a_folder(team, tmp_path):
    lanes = {name: tmp_path / f"{name} disk" for name in ("shared-rwx", "legacy-rwx", "fast-rwo")}
    before = team.vera.volume("before", project="detect")
    for name, folder in lanes.items():
        folder.mkdir()
        team.server.apply(f"storage: {{lanes: [{{name: {name}, folder: {folder}}}]}}")
    volumes = {name: team.vera.volume(name, project="detect", lane=name) for name in lanes}
    team.vic.output("detect", 'for each in /volumes/*; do echo "$each" > "$each/file"; done')
    for name, volume in volumes.items():
        assert (folder_of(team.server, volume, lanes[name]) / "file").read_text() == f"/volumes/{name}\n"
    assert (folder_of(team.server, before) / "file").exists()
    assert str(lanes["fast-rwo"]) in team.server.ok("export")


def test_a_volume_whose_disk_is_away_is_not_made_again_empty(team, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    team.server.apply(f"storage: {{lanes: [{{name: legacy-rwx, folder: {disk}}}]}}")
    volume = team.vera.volume("data", project="detect", lane="legacy-rwx")
    team.vic.put(volume, "file", b"kept")
    disk.rename(tmp_path / "unmounted")
    disk.mkdir()
    assert "is missing" in team.vic.put(volume, "other", b"").json["detail"]
    assert "is missing" in team.vic.error("volume", "show", "data")
    assert team.vic.run("detect", "true").returncode == 125
    assert list(disk.iterdir()) == []
    (tmp_path / "unmounted").rename(disk)
    assert team.vic.output("detect", "cat /volumes/data/file") == "kept"
    assert "could not" not in team.vic.ok("volume", "show", "data")


def test_bad_volumes_and_settings_are_refused_with_the_cause(team):
    team.vera.volume("data", project="detect")
    team.server.apply("storage: {lanes: [{name: fast-rwo, folder: /no/such/disk}]}")
    for words, cause in [
        ("data --project detect --size 1Mi", "already a volume"),
        ("data --group vision --size 1Mi --bind detect", "already has a volume"),
        ("archive --project detect --size 1Mi", "kept for each group's archive"),
        ("../up --project detect --size 1Mi", "../up"),
        ("new --project detect --size 10", "give a unit"),
        ("new --project detect --size 1Mi --lane fast", "fast-rwo"),
        ("new --project detect --size 1Mi --lane fast-rwo", "/no/such/disk"),
        ("new --project detect --size 1Mi --members all", "write"),
        ("new --project detect --group vision --size 1Mi", "either"),
    ]:
        assert cause in team.vera.error("volume", "create", *words.split()), words
    assert team.vera.sees("/volumes") == ["archive", "data"]
    for settings, cause in [
        ("lanes: [{name: quick}]", "shared-rwx"),
        ("lanes: [{name: fast-rwo, folder: disk}]", "absolute"),
        ("host_folders: [/data/../etc]", "'..'"),
    ]:
        message = team.server.error("apply", team.server.site_file(f"storage:\n  {settings}"))
        assert "line 2" in message and cause in message


def test_deleting_waits_for_work_and_then_removes_the_files(team):
    volume = team.vera.volume("data", project="detect")
    folder = folder_of(team.server, volume)
    gate = Gate()
    job = team.vic.start("detect", f"cd /volumes/data; mkdir -p a/b; chmod 500 a; {gate.shell}; true")
    eventually(gate.waiting)
    assert f"workload {job}" in team.vera.error("volume", "delete", "data", "--yes")
    gate.open()
    team.vic.outcome(job)
    assert "volume data" in team.server.error("project", "delete", "detect")
    assert "cannot be deleted" in team.vera.error("volume", "delete", "archive", "--yes")

    team.vera.ok("volume", "delete", "data", "--yes")
    eventually(lambda: not folder.exists(), "the files to go")
    assert team.vera.names(team.vera.volume("data", project="detect")) == []


def test_a_new_group_of_an_old_name_gets_none_of_its_files_or_secrets(team):
    server, group = team.server, "groups: [{name: brief, members: {ned: admin}}]"
    server.apply(group)
    [old] = team.ned.sees("/volumes?group=brief", "id")
    assert team.ned.put(old, "file", b"old").status == 201
    team.ned.keep_secret("groups/brief", "TOKEN", "old")
    server.ok("group", "delete", "brief")
    server.apply(group)
    [new] = team.ned.sees("/volumes?group=brief", "id")
    assert team.ned.names(new) == [] and team.ned.sees("/groups/brief/secrets") == []
    assert team.ned.get(old, "file").status == 403
    assert team.admin.get(old, "file").text == "old"


def test_folders_of_any_depth_are_measured_and_removed(team):
    volume = team.vera.volume("data", project="detect")
    dig = "import os\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')\nopen('f', 'w').write('x' * 2**25)"
    team.vic.output("detect", f'cd /volumes/data; python3 -c "{dig}"')
    assert team.vic.request("POST", f"/volumes/{volume}/measure").status == 200
    # A measurement that takes over three seconds is finished in the background.
    eventually(lambda: team.vic.request("GET", f"/volumes/{volume}").json["used"] >= 32 * MI, "its size")
    team.vic.ok("file", "rm", "-r", "data:d")
    assert team.vic.names(volume) == []


def test_a_volume_whose_folder_has_gone_is_not_made_again_empty(team):
    volume = team.vera.volume("data", project="detect")
    folder = folder_of(team.server, volume)
    folder.rmdir()
    assert f"{folder} is missing" in team.vic.error("file", "ls", "data:")
    assert team.vic.run("detect", "true").returncode == 125 and not folder.exists()
    folder.mkdir()
    team.vic.output("detect", "touch /volumes/data/file")


def test_a_slow_measurement_is_not_waited_for(team):
    volume = team.vera.volume("data", project="detect")
    (folder_of(team.server, volume) / "file").write_bytes(bytes(MI))
    find = ["pgrep", "-x", "-P", str(team.server.process.pid), "tenure-errands"]
    errands = int(subprocess.check_output(find))
    os.kill(errands, signal.SIGSTOP)
    try:
        assert team.vic.request("POST", f"/volumes/{volume}/measure").json["used"] < MI
    finally:
        os.kill(errands, signal.SIGCONT)
    eventually(lambda: team.vic.request("GET", f"/volumes/{volume}").json["used"] >= MI)
