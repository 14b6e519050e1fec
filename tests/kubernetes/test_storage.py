"""Volumes as PersistentVolumeClaims, on the real kubelet."""

import os

from harness import eventually


def claims_of(campus, volume):
    found = campus.objects("persistentvolumeclaims", "tenure/disk")
    return [one for one in found if one["metadata"]["labels"]["tenure/disk"].startswith(f"{volume['id']}-")]


def test_a_file_outlives_its_pod_and_reaches_the_groups_other_project(campus):
    bound = ["--bind", "pa", "--bind", "thesis"]
    volume = campus.json("volume", "create", "sets", "--group", "a", "--size", "1Gi", *bound)
    upload = campus.folder / "input.bin"
    upload.write_bytes(os.urandom(3_000_000))
    campus.ok("cp", upload, "a/sets:")
    campus.output("cp /volumes/sets/input.bin /volumes/sets/copy.bin; echo kept >/volumes/sets/note")
    campus.until_agreed()

    script = "cat /volumes/sets/note; touch /volumes/sets/more 2>/dev/null || echo read-only"
    assert campus.output(script, "--volume", "sets:ro", project="thesis") == "kept\nread-only\n"
    assert campus.output("ls /volumes/sets 2>/dev/null || echo none", project="pb") == "none\n"
    campus.ok("cp", "a/sets:copy.bin", campus.folder / "back.bin")
    assert (campus.folder / "back.bin").read_bytes() == upload.read_bytes()
    # A measurement that takes over three seconds is finished in the background.
    eventually(lambda: campus.json("volume", "show", "a/sets")["used"] >= 6_000_000, "its size")

    claims = claims_of(campus, volume)
    assert {one["metadata"]["namespace"] for one in claims} == {"campus", "campus-pa", "campus-thesis"}
    twins = campus.objects("persistentvolumes", "tenure/disk=" + claims[0]["metadata"]["labels"]["tenure/disk"])
    assert [one["spec"]["persistentVolumeReclaimPolicy"] for one in twins] == ["Retain"] * 2

    (stored,) = campus.cluster.shared.glob("volumes/*/tenure-volumes/*/copy.bin")
    campus.ok("volume", "delete", "a/sets", "--yes")
    eventually(lambda: not claims_of(campus, volume), "its claims to go")
    eventually(lambda: not stored.exists(), "its files to go")


def test_a_lane_that_is_a_folder_keeps_the_layout_of_one_machine(campus):
    campus.ok("volume", "create", "old", "--project", "pb", "--size", "1Gi", "--lane", "legacy-rwx")
    assert campus.output("echo there >/volumes/old/file; ls /volumes/old/..", project="pb") == "old\n"
    (file,) = (campus.cluster.shared / "export/tenure-volumes").glob("*/file")
    assert file.read_text() == "there\n" and file.stat().st_uid > 2_100_000_000
    campus.until_agreed()
    campus.ok("volume", "delete", "pb/old", "--yes")
    eventually(lambda: not file.parent.exists(), "its folder to go")


def test_a_fast_volume_belongs_to_one_project_and_ties_work_to_its_node(campus):
    fast = ["--size", "1Gi", "--lane", "fast-rwo"]
    assert "belongs to one project" in campus.error("volume", "create", "fast", "--group", "a", *fast)
    volume = campus.json("volume", "create", "fast", "--project", "pa", *fast)
    assert campus.output("ls /volumes/fast 2>/dev/null || echo unasked") == "unasked\n"
    campus.output("echo local >/volumes/fast/file", "--volume", "fast")
    (claim,) = claims_of(campus, volume)
    assert (claim["metadata"]["namespace"], claim["spec"]["accessModes"]) == ("campus-pa", ["ReadWriteOnce"])

    campus.cluster.kubectl("cordon", "real")
    campus.cluster.add_nodes(["a-bare-node"], kind="none")
    try:
        eventually(lambda: "a-bare-node" in campus.ok("node", "list"), "the new node")
        tied = campus.sh("cat /volumes/fast/file", "--volume", "fast")
        assert campus.reaches(campus.sh("sleep 600"), "running")["placement"][0]["node"] == "a-bare-node"
        assert campus.show(tied)["state"] == "waiting"
        campus.cluster.kubectl("uncordon", "real")
        assert campus.run("wait", tied).returncode == 0 and campus.ok("logs", tied) == "local\n"
    finally:
        campus.cluster.kubectl("uncordon", "real")
        campus.cluster.remove_node("a-bare-node")
        eventually(lambda: "a-bare-node" not in campus.ok("node", "list"), "the node to go")
    elsewhere = ["submit", "--project", "pa", "--pool", "sim", "--volume", "fast", "--", "true"]
    assert "is on node real, which is not in pool sim" in campus.error(*elsewhere)
    assert campus.ok("cp", "pa/fast:file", "-") == "local\n"
    campus.ok("volume", "delete", "pa/fast", "--yes")
