"""Jobs on the real kubelet."""

import json
import os

from campus import BARE, LINKED_GID, LINKED_UID, SECOND_GID, SMALL, login_for, private_image
from cluster.devices import card_uuid
from harness import eventually
from people import Person


def test_a_container_sees_its_share_and_its_log_and_code_come_back(campus):
    script = (
        "echo $CUDA_DEVICE_SM_LIMIT_0 $CUDA_DEVICE_MEMORY_LIMIT_0 $TEST_GPU_UUID_0;"
        'echo "$FROM_IMAGE $MINE" >&2; test $(id -u) -gt 0 && printf "no newline"; exit 7'
    )
    mine = ["--env", "MINE=$(HOME) $$", "--env", "CUDA_DEVICE_SM_LIMIT_0=100"]
    job = campus.sh(script, "--gpus", 0.3, "--gpu-memory", "10Gi", *mine)
    assert campus.run("wait", job).returncode == 7
    ended = campus.show(job)
    (seat,) = ended["placement"]
    uuid = card_uuid("real", seat["gpus"][0])
    assert campus.ok("logs", job).splitlines() == [f"30 10240m {uuid}", "yes $(HOME) $$", "no newline"]
    assert (seat["node"], ended["share_limit"], ended["attempts"]) == ("real", "driver", 1)


def test_whole_cards_and_an_elastic_share(campus):
    script = "echo $CUDA_DEVICE_SM_LIMIT_0 $CUDA_DEVICE_MEMORY_LIMIT_0 ${CUDA_DEVICE_SM_LIMIT_1:-none}"
    whole, quarter = campus.sh(script, "--gpus", 2), campus.sh(script, "--gpus", 0.25)
    campus.until_logged(whole, "100 81920m 100\n")
    campus.until_logged(quarter, "25 20480m none\n")


def test_tasks_that_ask_for_a_card_each_are_told_its_place_in_the_pod(campus):
    script = "srun -l -n2 --gpus-per-task=1 sh -c 'echo $CUDA_VISIBLE_DEVICES' | sort"
    assert campus.output(script, "--gpus", 2) == "0: 0\n1: 1\n"


def test_two_workers_under_a_linked_account_reach_each_other(campus):
    notes = campus.cluster.shared / "data/notes"
    notes.write_text("for readers\n")
    os.chown(notes, 0, SECOND_GID)
    notes.chmod(0o640)
    script = f"""
        if [ $RANK = 0 ]; then nc -l -p $MASTER_PORT >heard; cat heard {notes}
        else until echo "$RANK of $WORLD_SIZE, $(id -un), $FROM_SHELL" |
          nc tenure-$TENURE_WORKLOAD-0 $MASTER_PORT 2>/dev/null; do sleep 0.1; done
          grep -c "^$MASTER_ADDR tenure-$TENURE_WORKLOAD-0" /etc/hosts
        fi"""
    origin = {"folder": str(campus.home), "environment": {"FROM_SHELL": "its shell"}}
    size = {"workers": 2, "cpus": 0.25, "memory": "128Mi"}
    job = Person(campus, "lin").submit("pa", 1, ["sh", "-c", script], origin=origin, **size)
    assert campus.run("wait", job).returncode == 0, campus.ok("logs", job)
    assert sorted(campus.ok("logs", job).splitlines()) == [
        "[0] 1 of 2, lin, its shell",
        "[0] for readers",
        "[1] 1",
    ]
    made = (campus.home / "heard").stat()
    assert (made.st_uid, made.st_gid) == (LINKED_UID, LINKED_GID)


def test_only_listed_folders_are_shown_and_only_to_linked_accounts(campus):
    data = campus.cluster.shared / "data"
    script = ["sh", "-c", f"pwd; test -d {data} && echo shown || echo hidden"]
    size = {"cpus": 0.25, "memory": "128Mi", "origin": {"folder": "/var/lib"}}
    linked, unlinked = (Person(campus, name).submit("pa", 0, script, **size) for name in ("lin", "ada"))
    note, *rest = campus.until_logged(linked, "shown").splitlines()
    assert "/var/lib is in neither its home nor" in note and rest == ["/tenure/work", "shown"]
    assert campus.until_logged(unlinked, "hidden") == "/tenure/work\nhidden\n"


def test_a_script_reaches_its_workers_with_srun(campus):
    script = campus.folder / "job.sh"
    script.write_text("#!/bin/bash\n#SBATCH --nodes=2\nsrun sh -c 'echo $SLURM_PROCID $(hostname)'\n")
    job = int(campus.ok("submit", "--project", "pa", *SMALL, script))
    assert campus.run("wait", job).returncode == 0, campus.ok("logs", job)
    assert sorted(campus.ok("logs", job).splitlines()) == [f"{n} tenure-{job}-{n}" for n in (0, 1)]


def test_when_one_worker_fails_the_others_are_stopped(campus):
    # Each pod begins when its kubelet gets round to it, so one fails only once the other has its trap.
    script = """
        if [ $RANK = 1 ]; then until echo | nc $MASTER_ADDR $MASTER_PORT 2>/dev/null; do sleep 0.1; done; exit 3; fi
        trap "echo told; exit" TERM; nc -l -p $MASTER_PORT >/dev/null & sleep 600 & wait"""
    job = campus.sh(script, "--workers", 2)
    assert campus.run("wait", job).returncode == 3
    assert campus.ok("logs", job) == "[0] told\n"


def test_secrets_arrive_and_are_not_in_the_pod(campus):
    (campus.folder / "token").write_text("s3cret-value")
    campus.ok("secret", "set", "HUB", "--project", "pa", "--file", "token")
    script = "echo $HUB $(cat /tenure/secrets/HUB); ls /var/run/secrets; sleep 600"
    job = campus.sh(script, "--secret", "HUB", "--secret-file", "HUB")
    assert campus.until_logged(job, "No such file").startswith("s3cret-value s3cret-value\n")
    assert "s3cret" not in json.dumps(campus.pod_of(job))


def test_notice_reaches_every_process_and_a_checkpoint_outlives_the_attempt(campus):
    script = """
        cat $TENURE_CHECKPOINT/step 2>/dev/null && echo result >$TENURE_OUTPUT/answer && exit
        sh -c 'trap "sleep 1; echo saved >$TENURE_CHECKPOINT/step; echo bye; exit" TERM
               echo ready; sleep 600 & wait' & wait"""
    job = campus.sh(script)
    campus.until_logged(job, "ready")
    campus.ok("rerun", job)
    assert campus.run("wait", job).returncode == 0
    log = campus.ok("logs", job)
    assert log.startswith("ready\nbye\n") and log.endswith("[tenure] Attempt 2 starts.\nsaved\n")

    eventually(lambda: campus.show(job)["archive"]["state"] != "pending", "the archive")
    assert campus.show(job)["archive"]["state"] == "done"
    assert campus.ok("cp", f"a/archive:pa/{job}/output/answer", "-") == "result\n"
    assert campus.ok("cp", f"a/archive:pa/{job}/log", "-") == log
    assert campus.ok("cp", f"{job}:answer", "-") == "result\n"


def test_how_it_ended_is_told(campus):
    stubborn = campus.sh("trap '' TERM; echo ready; while :; do sleep 1; done", "--grace", "1s")
    hungry = campus.sh("exec tail /dev/zero")
    signalled = campus.sh("kill -SEGV $$")
    missing = campus.submit("--project", "pa", *SMALL, command=["no-such-program"])
    campus.until_logged(stubborn, "ready")
    campus.ok("cancel", stubborn)
    assert [campus.run("wait", job).returncode for job in (hungry, signalled, missing)] == [137, 139, 127]
    assert "memory limit of 128Mi" in campus.show(hungry)["reason"]
    assert "signal 11" in campus.show(signalled)["reason"]
    campus.reaches(stubborn, "cancelled")
    assert "killed at the end of its grace" in campus.ok("logs", stubborn)


def test_a_missing_image_is_the_reason_and_holds_no_card_for_long(campus):
    job = campus.sh("true", "--gpus", 4, "--image", f"{campus.cluster.registry}/team/absent:1")
    after = campus.sh("echo mine", "--gpus", 1, "--image", BARE)
    eventually(lambda: "image cannot be pulled" in campus.ok("why", job), "the reason")
    assert campus.show(after)["state"] == "waiting"
    assert "team/absent" in campus.reaches(job, "failed")["reason"]
    campus.until_logged(after, "mine")


def test_a_private_image_needs_its_pull_secret(campus):
    image = private_image(campus.cluster)
    without = campus.sh("true", "--image", image)
    eventually(lambda: "image cannot be pulled" in campus.ok("why", without), "the refusal")
    campus.ok("cancel", without)
    for name, text in ("WRONG", "hunter2"), ("LOGIN", login_for(campus.cluster)):
        (campus.folder / "login").write_text(text)
        campus.ok("secret", "set", name, "--project", "pa", "--file", "login")
    submit = ["submit", "--project", "pa", "--image", image, "--pull-secret", "WRONG", "--", "true"]
    assert "no registry's login" in campus.error(*submit)
    assert campus.output("echo pulled", "--image", image, "--pull-secret", "LOGIN") == "pulled\n"
    names = [one["metadata"]["name"] for one in campus.objects("secrets", "tenure/site")]
    assert not [name for name in names if name.endswith("-login")]


def test_images_come_from_the_sites_registries(campus):
    for image in "localhost/testing/x:1", "localhost/tenure:test", "elsewhere.example/test/x":
        assert "not from this site's registries" in campus.error("submit", "--image", image, "--", "true")
    assert "does not name an image" in campus.error("submit", "--image", "localhost/test/../x", "--", "true")


def test_scratch_is_refused_with_the_reason(campus):
    (campus.folder / "staged.sh").write_text("#!/bin/bash\n#DW jobdw capacity=1GiB\ntrue\n")
    assert "#DW lines do not work on Kubernetes" in campus.error("submit", "--project", "pa", "staged.sh")
