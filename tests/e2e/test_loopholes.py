"""Ways in which someone could come by what their role does not give them."""


def test_cancelling_and_rerunning_waiting_work_does_not_promote_it(server, person):
    member = person("member")
    server.reaches(member.submit("work", gpus=8), "running")
    older, newer = member.submit("work"), member.submit("work")
    member.ok("cancel", newer)
    member.ok("rerun", newer)
    (lanes,) = server.json("queue")
    assert lanes["express"] == []
    assert [entry["workload"] for entry in lanes["standard"]] == [older, newer]


def test_a_request_is_not_approved_once_its_asker_has_lost_the_right(server, person):
    person("group-admin").ok("request", "min", "lab", "--gpus", 1, "--reason", "Less will do")
    server.ok("group", "remove", "lab", "group-admin")
    assert "may no longer ask" in server.error("request", "approve", 1)
    assert "request 1" in server.error("user", "delete", "group-admin")


def test_deciding_requests_can_be_granted_for_one_group(server, person):
    person("group-admin").ok("request", "min", "lab", "--gpus", 1, "--reason", "Less will do")
    for user, group in [("guest", "lab"), ("outsider", "elsewhere")]:
        grant = ("--user", user, "--permission", "requests.decide", "--group", group)
        server.ok("grant", "create", user, *grant)
    assert "requests.decide" in person("outsider").error("request", "approve", 1)
    assert "approved by guest" in person("guest").ok("request", "approve", 1)


def test_nobody_can_take_the_name_of_the_default_project(server, person):
    server.ok("project", "delete", "default")
    assert "choose another name" in person("outsider").error("project", "personal", "default")


def test_a_deleted_projects_work_is_not_rerun_into_a_new_one_of_its_name(server, person):
    job = server.submit("--project", "away", command=["true"])
    server.reaches(job, "succeeded")
    server.ok("project", "delete", "away")
    person("member").ok("project", "personal", "away")
    assert "has been deleted" in server.error("rerun", job)


def test_a_quota_for_a_mistyped_user_is_refused(server, person):
    change = {"user_quotas": {"membre": {"gpus": 1}}}
    reply = server.request("PATCH", "/api/v1/projects/work", change)
    assert 400 <= reply.status < 500 and "membre" in reply.json["detail"]
