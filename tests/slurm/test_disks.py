"""What Tenure refuses to format."""

import contextlib
import json

from harness import eventually
from lab import ADA, DISK_SIZE
from people import Person
from scripts import script


@contextlib.contextmanager
def environment(lab, disks, **settings):
    extra = {"name": "extra", "type": "nfs", "servers": ["store1"], "nfs_server": "ganesha"} | settings
    extra["disk_groups"] = [{"name": "spare", "disks": {extra["servers"][0]: disks}}]
    lab.server.apply(json.dumps({"scratch": {"environments": [extra]}}))
    try:
        yield
    finally:
        lab.server.ok("scratch", "stop", "extra")
        lab.server.ok("scratch", "delete", "extra")


def test_disks_of_mixed_sizes_or_under_two_names_are_refused(lab):
    usual, large = lab.add_disk("usual"), lab.add_disk("large", 2 * DISK_SIZE)
    with environment(lab, [usual, large]):
        refusal = lab.server.error("scratch", "start", "extra")
        assert f"{usual} on store1 has 128Mi and {large} on store1 has 256Mi" in refusal
        assert "An admin must start extra" in lab.slurm.refusal(ADA, script("spare", "true"))
    with environment(lab, [usual, lab.head.sh(f"readlink {usual}").strip()]):
        assert "are the same disk" in lab.server.error("scratch", "start", "extra")


def test_a_mounted_disk_and_one_with_foreign_data_are_refused_until_wiped(lab):
    mounted, foreign = disks = [lab.add_disk(name) for name in ("mounted", "foreign")]
    store = lab.hosts["store1"]
    store.sh(f"mkfs.ext4 -q {mounted}; mkfs.ext4 -q -L theses {foreign}; mkdir /run/in-use; mount {mounted} /run/in-use")
    before = lab.contents(foreign)
    with environment(lab, [*disks, "/dev/absent"]):
        lab.server.ok("scratch", "start", "extra")
        assert [disk.get("objection") for disk in lab.disks("spare")] == [
            "it is mounted at /run/in-use",
            "it holds data that is not Tenure's (ext4 theses)",
            "there is no such disk",
        ]
        assert "no disks that are ready" in lab.slurm.refusal(ADA, script("spare", "true"))
        assert "scratch.manage" in Person(lab.server, "ada").error("scratch", "wipe", "store1", foreign)
        assert lab.contents(foreign) == before

        assert "no disk group lists" in lab.server.error("scratch", "wipe", "store2", foreign)
        assert "mounted at /run/in-use" in lab.server.error("scratch", "wipe", "store1", mounted)
        lab.server.ok("scratch", "wipe", "store1", foreign)
        assert [disk["state"] for disk in lab.disks("spare")] == ["refused", "free", "refused"]
    store.sh("umount /run/in-use")


def test_a_disk_that_is_taken_after_the_start_is_set_aside_and_the_job_gets_another(lab):
    taken, blank = disks = [lab.add_disk(name) for name in ("taken", "blank")]
    with environment(lab, disks):
        lab.server.ok("scratch", "start", "extra")
        lab.head.sh(f"mkfs.ext4 -q {taken}")
        before = lab.contents(taken)
        job = int(lab.server.ok("submit", "--project", "pa", ADA.write("plain.sh", script("spare", "true"))))
        assert lab.server.run("wait", job).returncode == 0
        assert [disk["path"] for disk in lab.server.show(job)["scratch"]["disks"]] == [blank]
        eventually(lambda: [disk["state"] for disk in lab.disks("spare")] == ["refused", "free"])
        assert lab.contents(taken) == before


def test_a_server_that_is_away_or_slow_is_named(lab):
    with environment(lab, ["/dev/absent"], servers=["nowhere"]):
        assert "on nowhere, `lsblk" in lab.server.error("scratch", "start", "extra")
    slow = lab.commands.folder / "lsblk"
    slow.write_text("#!/bin/sh\nexec sleep 600\n")
    slow.chmod(0o755)
    try:
        with environment(lab, ["/dev/absent"], servers=["localhost"], command_limit="1s"):
            assert "it did not end within 1s" in lab.server.error("scratch", "start", "extra")
    finally:
        slow.unlink()


def test_an_environment_in_use_cannot_be_deleted_and_a_stop_ends_the_mgs(lab):
    assert "stop fast first" in lab.server.error("scratch", "delete", "fast")
    assert "fast (lustre, stopped)" in lab.server.ok("scratch", "stop", "fast")
    assert json.loads(lab.head.sh("lctl --mounts")) == []
    lab.server.ok("scratch", "start", "fast")
    assert [one["kind"] for one in json.loads(lab.head.sh("lctl --mounts"))] == ["mgs"]
