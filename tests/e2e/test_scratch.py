"""What needs no disks. tests/slurm has the rest."""

import pytest
import yaml

JOB = "#!/bin/bash\n#DW jobdw capacity=1GiB\necho ${DW_JOB_STRIPED:-none}\n"
SITE = """\
scratch:
  environments:
    - name: fast
      type: lustre
      servers: [store1, store2]
      disk_groups:
        - name: nvme
          disks: {store1: [/dev/nvme0n1], store2: [/dev/nvme0n1]}
        - name: slow
          disks: {store1: [/dev/sdb]}
"""


def test_a_site_with_no_scratch_runs_the_script_and_says_what_it_ignores(server):
    (server.folder / "job.sh").write_text(JOB)
    done = server.run("submit", "job.sh")
    assert "Line 2: '#DW jobdw capacity=1GiB' is ignored: this site has no scratch." in done.stderr
    server.ok("wait", done.stdout.strip())
    assert server.ok("logs", done.stdout.strip()) == "none\n"


def test_a_server_without_the_flag_touches_no_disk_and_says_so(server):
    server.apply(SITE)
    (server.folder / "job.sh").write_text(JOB)
    assert "started without --scratch" in server.error("submit", "job.sh")
    assert "started without --scratch" in server.error("scratch", "start", "fast")
    assert "disk group nvme (the default): 0 of 2 disks free" in server.ok("scratch", "topology")


def test_environments_are_exported_changed_and_deleted(server):
    server.apply(SITE)
    assert yaml.safe_load(server.ok("export"))["scratch"] == yaml.safe_load(SITE)["scratch"]
    server.apply("scratch: {environments: [{name: fast, disk_groups: [{name: slow, disks: {store1: []}}]}]}")
    (environment,) = server.json("scratch", "topology")["environments"]
    assert [group["name"] for group in environment["disk_groups"]] == ["nvme"]
    assert environment["server_group"] == {"name": "default", "servers": ["store1", "store2"]}
    assert server.json("scratch", "delete", "fast")["environments"] == []


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("/dev/sdb", "/dev/nvme0n1", "line 10: scratch.environments[fast].disk_groups[slow].disks.store1[0]: /dev/nvme0n1 is already in nvme"),
        ("/dev/sdb", "/dev/../etc/passwd", "does not name a disk"),
        ("{store1: [/dev/sdb]}", "{store3: [/dev/sdb]}", "unknown server 'store3'"),
        ("[store1, store2]", "[store1, store2, -oProxyCommand=x]", "line 5: scratch.environments[fast].servers[2]: "),
        ("      type: lustre\n", "", "give its type: nfs or lustre"),
        ("type: lustre", "type: lustre\n      nfs_server: ganesha", "only for the type nfs"),
        ("scratch:", "scratch:\n  default_pool: nvm", "did you mean 'nvme'"),
    ],
)
def test_a_bad_environment_is_refused_with_its_line(server, old, new, message):
    assert message in server.error("apply", server.site_file(SITE.replace(old, new)))


def test_the_configuration_for_slurm_leaves_a_sites_own_script_alone(server):
    (server.folder / "job_submit.lua").write_text("-- ours\n")
    printed = server.ok("slurm", "config", "--write", ".")
    assert "BurstBufferType=burst_buffer/lua" in printed and "Directive=DW" in printed
    assert (server.folder / "job_submit.lua").read_text() == "-- ours\n"
    for name in "burst_buffer.lua", "tenure_job_submit.lua":
        assert f'local url = "{server.url}"' in (server.folder / name).read_text()
    files = server.json("slurm", "config", "--write", ".")
    assert files["burst_buffer.lua"] == (server.folder / "burst_buffer.lua").read_text()
    assert files["slurm.conf"] in printed and files["burst_buffer.conf"] in printed
