"""What a job is told when it passes its memory, the size of its log, or the room on its disk."""

import pytest
from linked import output
from networks import needs_root, serving, with_own_mounts

HOG = "/usr/bin/python3 -c 'x = b\"x\" * (400 << 20)'"


@pytest.fixture
def limited(server):
    if "Not enforced: memory" in server.log.read_text():
        pytest.skip("this user cannot limit memory here")
    return server


def test_a_memory_kill_says_so(limited):
    log = output(limited, f"#SBATCH --mem=100M -c 1\n{HOG}", code=137)
    for text in (log, limited.ok("why", 1), limited.ok("show", 1)):
        assert "killed for passing its memory limit of 100Mi" in text
    assert output(limited, f"#SBATCH --mem=600M -c 1\n{HOG}") == ""


def test_it_says_so_too_when_the_script_goes_on(limited):
    # The largest process is killed, and a sanitized init is large too.
    output(limited, f"#SBATCH --mem=350M -c 1\n{HOG}\necho done")
    assert "memory limit of 350Mi" in limited.ok("why", 1)


def test_a_log_is_capped_and_its_end_can_be_read_alone(server):
    job = server.submit("--cpus", 1, command=("sh", "-c", "yes | head -c 300M; echo the end"))
    server.ok("wait", job)
    tail = server.request("GET", f"/api/v1/workloads/{job}/log?tail=70000")
    assert "at its limit of 268435456 bytes" in tail.text and tail.text.endswith("y\nthe end\n")
    assert len(tail.text) == 70000 and int(tail.headers["Log-Offset"]) < 256 << 20
    (server.data / f"work/workloads/{job}/log").unlink()


@needs_root
def test_work_ends_and_says_so_when_its_disk_is_full(tmp_path):
    mounting = "mkdir -p data/work/workloads; mount -t tmpfs -o size=2m tmpfs data/work/workloads"
    with serving(tmp_path, "--simulated-gpus", "8", program=with_own_mounts(tmp_path, mounting)) as server:
        hog = server.submit(command=("sh", "-c", "cat /dev/zero >$TENURE_CHECKPOINT/all; exit 3"))
        assert server.reaches(hog, "failed")["exit_code"] == 3
        assert "folders was full" in server.ok("why", hog)
        late = server.reaches(server.submit(command=("true",)), "failed")["id"]
        assert "No space left on device" in server.ok("why", late)
