"""Every route, for every role. The table says who may do what by the role tables in
docs/access.md, and owes nothing to the server's own policy."""

import itertools
import json
import re
from dataclasses import dataclass

import pytest
from apps import stand_in_programs
from people import Person

ADMIN = {"admin"}
MANAGERS = ADMIN | {"manager"}
PROJECT_ADMINS = ADMIN | {"project-admin", "parent-admin"}
PROJECT_MANAGERS = PROJECT_ADMINS | {"project-manager"}
PROJECT_MEMBERS = PROJECT_MANAGERS | {"member", "owner", "guest"}
GROUP_ADMINS = ADMIN | {"group-admin"}
GROUP_MEMBERS = GROUP_ADMINS | {"group-member"}
USERS = MANAGERS | PROJECT_MEMBERS | GROUP_MEMBERS | {"outsider"}
ANYONE = USERS | {"nobody"}
OWNER = {"owner"}
VOLUME_READERS = GROUP_MEMBERS | PROJECT_MEMBERS


@dataclass
class Row:
    allowed: set
    status: int = 200  # for them; the others get 403, or 401 with no token
    body: object = None  # NEW in it stands for a name that is not taken
    at: dict = None  # path parameters, in place of AT's
    changes: bool = True  # unless it is a GET
    query: str = ""
    headers: dict = None


# What the paths name. Each `spare` is made afresh after every change, and so is the workload.
AT = {"project": "work", "group": "lab", "user": "owner", "card": "7", "member": "spare"}
AT |= dict.fromkeys(["pool", "queue", "plan", "grant"], "spare") | {"permission": "plans.read"}
AT |= {"name": "absent", "version": "latest", "environment": "absent", "scratch": "1", "job": "1"}
SPARES = b"""
users: [{name: spare}, {name: doomed}]
pools: [{name: spare}, {name: second}]
queues: [{name: spare}]
plans: [{name: spare}]
groups:
  - {name: lab, members: {spare: member}, budgets: [{pool: second}]}
  - {name: spare}
  - {name: doomed}
projects:
  - name: work
    members: {spare: member}
    member_groups: {spare: member}
    per_user: {gpus: 20}
    user_quotas: {spare: {gpus: 1}}
  - {name: doomed, group: lab, parent: work}
policy: [{name: plans.read, roles: [user, manager]}]
grants: [{name: spare, user: spare, permission: audit.read}]
"""
JOB = {"project": "work", "gpus": 1, "command": ["sleep", "600"]}
WORKSPACE = {"project": "work", "gpus": 1, "queue": "slow"}
SERVICE = JOB | {"name": "NEW", "queue": "slow"}
QUOTA = {"kind": "quota", "project": "work", "gpus": 1}
NEW = {"name": "NEW"}
LATER = {"from": "2099-01-01T00:00:00Z", "until": "2099-01-02T00:00:00Z"}
NEVER_POSTED = {"url": "http://127.0.0.1:9/", "kinds": ["stage_out_failed"]}
UPGRADE = {"Upgrade": "websocket"}
PASSWORD = "a long enough password"

TABLE = {
    "GET /healthz": Row(ANYONE),
    "GET /openapi.json": Row(ANYONE),
    "GET /metrics": Row(MANAGERS),
    # Work. `owner` submitted the workload.
    "POST /workloads": Row(PROJECT_MEMBERS, 201, JOB),
    "POST /dry-runs": Row(PROJECT_MEMBERS, body=JOB, changes=False),
    "GET /workloads": Row(USERS),
    "GET /workload-summaries": Row(USERS),
    "GET /workloads/{id}": Row(PROJECT_MEMBERS),
    "GET /workloads/{id}/attempts": Row(PROJECT_MEMBERS),
    "GET /workloads/{id}/why": Row(PROJECT_MEMBERS),
    "GET /workloads/{id}/log": Row(PROJECT_MEMBERS),
    "POST /workloads/{id}/cancel": Row(PROJECT_MANAGERS | OWNER),
    "POST /workloads/{id}/rerun": Row(PROJECT_MANAGERS | OWNER),
    "POST /workloads/{id}/resize": Row(PROJECT_MANAGERS | OWNER, body={"gpus": 2}),
    "POST /workloads/{id}/move-to-default-queue": Row(PROJECT_MANAGERS | OWNER),
    "POST /workloads/{id}/promote": Row(ADMIN),
    "POST /workloads/{id}/demote": Row(ADMIN),
    "PUT /workloads/{id}/urgency": Row(ADMIN, body={"urgency": "low"}),
    "PUT /workloads/{id}/length": Row(PROJECT_MANAGERS | OWNER, body={"length": "short"}),
    "POST /workloads/{id}/apply-suggestion": Row(PROJECT_MANAGERS | OWNER, 409, {"flags": ""}, changes=False),
    "GET /workloads/{id}/script": Row(PROJECT_MANAGERS | OWNER),
    "GET /workloads/{id}/array": Row(PROJECT_MEMBERS),
    "POST /workloads/{id}/array/cancel": Row(PROJECT_MANAGERS | OWNER),
    # Workspaces and services, which `owner` made too.
    "GET /workspace-programs": Row(USERS),
    "POST /workspaces": Row(PROJECT_MEMBERS, 201, WORKSPACE),
    "POST /workspace-dry-runs": Row(PROJECT_MEMBERS, body=WORKSPACE, changes=False),
    "GET /workspaces": Row(USERS),
    "GET /workspaces/{id}": Row(PROJECT_MEMBERS),
    "POST /workspaces/{id}/tickets": Row(ADMIN | OWNER, 201),
    "POST /workspaces/{id}/stop": Row(PROJECT_MANAGERS | OWNER),
    "POST /workspaces/{id}/start": Row(PROJECT_MANAGERS | OWNER),
    "POST /workspaces/{id}/resize": Row(PROJECT_MANAGERS | OWNER, body={"gpus": 2}),
    "POST /workspaces/{id}/keep-awake": Row(PROJECT_MANAGERS | OWNER),
    "DELETE /workspaces/{id}": Row(PROJECT_MANAGERS | OWNER),
    "POST /services": Row(PROJECT_MEMBERS, 201, SERVICE),
    "POST /service-dry-runs": Row(PROJECT_MEMBERS, body=SERVICE, changes=False),
    "GET /services": Row(USERS),
    "GET /services/{service}": Row(PROJECT_MEMBERS),
    "POST /services/{service}/tickets": Row(PROJECT_MEMBERS, 201),
    "POST /services/{service}/scale": Row(PROJECT_MANAGERS | OWNER, body={"replicas": 0}),
    "POST /services/{service}/restart": Row(PROJECT_MANAGERS | OWNER),
    "POST /services/{service}/resize": Row(PROJECT_MANAGERS | OWNER, body={"gpus": 2}),
    "DELETE /services/{service}": Row(PROJECT_MANAGERS | OWNER),
    # These get as far as finding that the workload does not run: see test_reaching_in.py.
    "GET /workloads/{id}/exec": Row(ADMIN | OWNER, 409, headers=UPGRADE),
    "GET /workloads/{id}/attach": Row(ADMIN | OWNER, 409, headers=UPGRADE),
    "GET /workloads/{id}/ports/{port}": Row(ADMIN | OWNER, 409, headers=UPGRADE, at={"port": 80}),
    "GET /workloads/{id}/ssh": Row(ADMIN | OWNER, 409, headers=UPGRADE),
    "GET /network-rules": Row(MANAGERS),
    "POST /network-rules": Row(ADMIN, 201, {"from": "lab", "to_address": "host"}),
    "DELETE /network-rules/{rule}": Row(ADMIN),
    # Views and nodes.
    "GET /loans": Row(USERS),
    "GET /balances": Row(USERS),
    "GET /occupancy": Row(USERS),
    "GET /lanes": Row(USERS),
    "GET /windows": Row(USERS),
    "HEAD /events": Row(USERS),  # a GET would never end
    "GET /settings": Row(USERS),
    "GET /me/permissions": Row(USERS),
    "GET /me/quotas": Row(USERS),
    "GET /projects/{project}/offer": Row(PROJECT_MEMBERS),
    "GET /projects/{project}/inherited": Row(PROJECT_MEMBERS | MANAGERS),
    "GET /groups/{group}/history": Row(GROUP_MEMBERS | MANAGERS),
    "GET /nodes": Row(USERS),
    "GET /cards": Row(USERS),
    "POST /nodes/{node}/cordon": Row(ADMIN),
    "POST /nodes/{node}/uncordon": Row(ADMIN),
    "POST /nodes/{node}/maintenance": Row(ADMIN, body=LATER),
    "DELETE /nodes/{node}/maintenance": Row(ADMIN),
    "POST /nodes/{node}/cards/{card}/exclude": Row(ADMIN),
    "POST /nodes/{node}/cards/{card}/include": Row(ADMIN),
    # The site.
    "GET /site": Row(ADMIN),
    "PATCH /site": Row(ADMIN, body={"plans": [NEW]}),
    "POST /site/dry-runs": Row(ADMIN, body={"plans": [NEW]}, changes=False),
    "GET /pools": Row(USERS),
    "POST /pools": Row(ADMIN, 201, NEW),
    "GET /pools/{pool}": Row(USERS),
    "PATCH /pools/{pool}": Row(ADMIN, body={"zone": "NEW"}),
    "DELETE /pools/{pool}": Row(ADMIN),
    "GET /queues": Row(USERS),
    "POST /queues": Row(ADMIN, 201, NEW),
    "GET /queues/{queue}": Row(USERS),
    "PATCH /queues/{queue}": Row(ADMIN, body={"priority": 1}),
    "DELETE /queues/{queue}": Row(ADMIN),
    "GET /plans": Row(USERS),
    "POST /plans": Row(ADMIN, 201, NEW),
    "GET /plans/{plan}": Row(USERS),
    "PATCH /plans/{plan}": Row(ADMIN, body={"gpus": 1}),
    "DELETE /plans/{plan}": Row(ADMIN),
    # Groups.
    "GET /groups": Row(USERS),
    "POST /groups": Row(ADMIN, 201, NEW),
    "GET /groups/{group}": Row(GROUP_MEMBERS | MANAGERS),
    "PATCH /groups/{group}": Row(ADMIN, body={"funding": 2}),
    "DELETE /groups/{group}": Row(ADMIN, at={"group": "doomed"}),
    "DELETE /groups/{group}/budgets/{pool}": Row(ADMIN, at={"pool": "second"}),
    "GET /groups/{group}/members": Row(GROUP_MEMBERS | MANAGERS),
    "PUT /groups/{group}/members/{member}": Row(GROUP_ADMINS, body={"role": "admin"}),
    "DELETE /groups/{group}/members/{member}": Row(GROUP_ADMINS),
    # Projects.
    "GET /projects": Row(USERS),
    "POST /projects": Row(ADMIN, 201, NEW | {"group": "lab", "parent": "work"}),
    "POST /personal-projects": Row(USERS, 201, NEW),
    "GET /projects/{project}": Row(PROJECT_MEMBERS | MANAGERS),
    "PATCH /projects/{project}": Row(ADMIN, body={"per_user": {"gpus": 21}}),
    "DELETE /projects/{project}": Row(PROJECT_ADMINS, at={"project": "doomed"}),
    "GET /projects/{project}/members": Row(PROJECT_MEMBERS | MANAGERS),
    "PUT /projects/{project}/members/{member}": Row(PROJECT_ADMINS, body={"role": "admin"}),
    "DELETE /projects/{project}/members/{member}": Row(PROJECT_ADMINS),
    "GET /projects/{project}/groups": Row(PROJECT_MEMBERS | MANAGERS),
    "PUT /projects/{project}/groups/{member}": Row(PROJECT_ADMINS, body={"role": "admin"}),
    "DELETE /projects/{project}/groups/{member}": Row(PROJECT_ADMINS),
    "PUT /projects/{project}/quota": Row(ADMIN, body={"gpus": 22}),
    "DELETE /projects/{project}/quota": Row(ADMIN),
    "PUT /projects/{project}/quotas/{member}": Row(ADMIN, body={"gpus": 2}),
    "DELETE /projects/{project}/quotas/{member}": Row(ADMIN),
    # Requests. `group-member` filed the one in the path.
    "POST /requests": Row(PROJECT_MEMBERS, 201, QUOTA),
    "POST /requests/dry-runs": Row(PROJECT_MEMBERS, body=QUOTA, changes=False),
    "GET /requests": Row(USERS),
    "GET /requests/{request}": Row(GROUP_MEMBERS | MANAGERS),
    "POST /requests/{request}/approve": Row(ADMIN),
    "POST /requests/{request}/reject": Row(ADMIN, body={"comment": "No"}),
    "POST /requests/{request}/withdraw": Row(ADMIN | {"group-member"}),
    # Volumes. `lab` owns the one in the path, and `work` lets its other members read it.
    "GET /volumes": Row(USERS),
    "POST /volumes": Row(GROUP_ADMINS, 201, NEW | {"group": "lab", "size": "1Mi"}),
    "GET /volumes/{volume}": Row(VOLUME_READERS | MANAGERS),
    "PATCH /volumes/{volume}": Row(GROUP_ADMINS, body={"size": "2Mi"}),
    "DELETE /volumes/{volume}": Row(GROUP_ADMINS),
    "POST /volumes/{volume}/measure": Row(VOLUME_READERS | MANAGERS, changes=False),
    "PUT /volumes/{volume}/projects/{project}": Row(GROUP_ADMINS, at={"project": "top"}),
    "DELETE /volumes/{volume}/projects/{project}": Row(GROUP_ADMINS),
    "GET /volumes/{volume}/access": Row(GROUP_MEMBERS | MANAGERS),
    "PATCH /volumes/{volume}/access": Row(GROUP_ADMINS, body={"everyone": "none"}),
    "GET /volumes/{volume}/files": Row(VOLUME_READERS),
    "DELETE /volumes/{volume}/files": Row(GROUP_MEMBERS, query="?path=file"),
    "GET /volumes/{volume}/content": Row(VOLUME_READERS, query="?path=file"),
    "PUT /volumes/{volume}/content": Row(GROUP_MEMBERS, 201, b"NEW", query="?path=file"),
    "POST /volumes/{volume}/folders": Row(GROUP_MEMBERS, 201, {"path": "NEW"}),
    "POST /volumes/{volume}/renames": Row(GROUP_MEMBERS, body={"path": "file", "to": "NEW"}),
    "GET /groups/{group}/storage": Row(GROUP_MEMBERS | MANAGERS),
    "GET /storage": Row(USERS),
    "PATCH /storage": Row(ADMIN, body={"host_folders": ["/NEW"]}),
    # The workload has not started, so these get as far as looking for its files.
    "GET /workloads/{id}/output": Row(PROJECT_MEMBERS, 404),
    "GET /workloads/{id}/output/content": Row(PROJECT_MEMBERS, 404),
    "POST /workloads/{id}/archive": Row(PROJECT_MANAGERS | OWNER, 409, changes=False),
    # Secrets.
    # On one machine there are none of these, so those who may are told that. tests/kubernetes goes on.
    "GET /cluster": Row(USERS),
    "GET /projects/{project}/claims": Row(PROJECT_MEMBERS),
    "POST /projects/{project}/claims": Row(PROJECT_MANAGERS, 422, NEW | {"gpus": 1}, changes=False),
    "DELETE /projects/{project}/claims/{name}": Row(PROJECT_MANAGERS, 404, changes=False),
    "GET /projects/{project}/configs": Row(PROJECT_MEMBERS),
    "GET /projects/{project}/configs/{name}": Row(PROJECT_MEMBERS, 404),
    "PUT /projects/{project}/configs/{name}": Row(PROJECT_MANAGERS, 422, b"kind: Pod", changes=False),
    "DELETE /projects/{project}/configs/{name}": Row(PROJECT_MANAGERS, 404, changes=False),
    "GET /projects/{project}/configs/{name}/versions/{version}": Row(PROJECT_MANAGERS, 404),
    "GET /projects/{project}/configs/{name}/diff": Row(PROJECT_MANAGERS, 404),
    "POST /projects/{project}/configs/{name}/rollback": Row(PROJECT_MANAGERS, 404, {}, changes=False),
    "GET /projects/{project}/deployments": Row(PROJECT_MEMBERS),
    "GET /projects/{project}/deployments/{name}": Row(PROJECT_MEMBERS, 404),
    "PUT /projects/{project}/deployments/{name}": Row(PROJECT_MANAGERS, 422, {"config": "c"}, changes=False),
    "POST /projects/{project}/deployments/{name}/rollback": Row(PROJECT_MANAGERS, 404, changes=False),
    "DELETE /projects/{project}/deployments/{name}": Row(PROJECT_MANAGERS, 404, changes=False),
    "GET /groups/{group}/secrets": Row(GROUP_MEMBERS),
    "PUT /groups/{group}/secrets/{secret}": Row(GROUP_ADMINS, body={"value": "NEW"}),
    "DELETE /groups/{group}/secrets/{secret}": Row(GROUP_ADMINS),
    "GET /projects/{project}/secrets": Row(PROJECT_MEMBERS),
    "PUT /projects/{project}/secrets/{secret}": Row(PROJECT_ADMINS | GROUP_ADMINS, body={"value": "NEW"}),
    "DELETE /projects/{project}/secrets/{secret}": Row(PROJECT_ADMINS | GROUP_ADMINS),
    # Scratch, of which this site has none. tests/slurm has who may steer a job's.
    "GET /scratch": Row(USERS),
    "POST /scratch/environments/{environment}/start": Row(ADMIN, 404, changes=False),
    "POST /scratch/environments/{environment}/stop": Row(ADMIN, 404, changes=False),
    "DELETE /scratch/environments/{environment}": Row(ADMIN, 404, changes=False),
    "POST /scratch/wipes": Row(ADMIN, 404, {"server": "absent", "path": "/dev/absent"}, changes=False),
    "GET /scratch/file-systems": Row(USERS),
    "GET /scratch/file-systems/{scratch}": Row(USERS, 404),
    "POST /scratch/file-systems/{scratch}/retry": Row(USERS, 404, changes=False),
    "POST /scratch/file-systems/{scratch}/salvage": Row(USERS, 404, {"to": "/absent"}, changes=False),
    "POST /scratch/file-systems/{scratch}/release": Row(USERS, 404, changes=False),
    "POST /slurm/checks": Row(ADMIN, body={"script": "true"}, changes=False),
    "GET /slurm/pools": Row(ADMIN),
    "GET /slurm/jobs": Row(ADMIN),
    "GET /slurm/jobs/{job}": Row(ADMIN, 404),
    "PUT /slurm/jobs/{job}": Row(ADMIN, 422, {"script": "#DW jobdw capacity=1G", "account": "a", "gid": 1}, changes=False),
    "PUT /slurm/jobs/{job}/goal": Row(ADMIN, 404, {"goal": "finish"}, changes=False),
    "POST /slurm/jobs/{job}/retry": Row(ADMIN, 404, changes=False),
    # Seeing ahead. test_usage.py has who sees whose usage.
    "GET /forecasts": Row(USERS),
    "GET /usage": Row(USERS),
    "GET /usage.csv": Row(USERS),
    "GET /allowances": Row(USERS),
    "GET /history": Row(MANAGERS),
    "GET /review": Row(MANAGERS),
    "POST /review/propose": Row(ADMIN),
    "POST /review/apply": Row(ADMIN),
    "GET /notifications": Row(USERS),
    "POST /notifications/read": Row(USERS, body={}),
    "GET /notifications/settings": Row(USERS),
    "PUT /notifications/settings": Row(USERS, body={"no_mail": ["started"]}),
    "GET /webhooks": Row(ADMIN),
    "POST /webhooks": Row(ADMIN, 201, NEW | NEVER_POSTED),
    "DELETE /webhooks/{webhook}": Row(ADMIN),
    # The policy and the audit log.
    "GET /policy": Row(ADMIN),
    "PUT /policy/{permission}": Row(ADMIN, body={"roles": ["user"]}),
    "DELETE /policy/{permission}": Row(ADMIN),
    "GET /grants": Row(ADMIN),
    "POST /grants": Row(ADMIN, 201, NEW | {"user": "spare", "permission": "metrics.read"}),
    "GET /grants/{grant}": Row(ADMIN),
    "PATCH /grants/{grant}": Row(ADMIN, body={"pool": "default"}),
    "DELETE /grants/{grant}": Row(ADMIN),
    "GET /audit": Row(MANAGERS),
    "GET /audit.csv": Row(MANAGERS),
    # Users. The account is `owner`'s.
    "GET /users": Row(MANAGERS),
    "POST /users": Row(ADMIN, 201, NEW),
    "GET /users/{user}": Row(MANAGERS | OWNER),
    "PATCH /users/{user}": Row(ADMIN, body={"full_name": "NEW"}),
    "DELETE /users/{user}": Row(ADMIN, at={"user": "doomed"}),
    "PUT /users/{user}/password": Row(ADMIN, body={"password": PASSWORD}),
    "POST /users/{user}/invitation": Row(ADMIN, 201),
    "GET /users/{user}/tokens": Row(ADMIN | OWNER),
    "POST /users/{user}/tokens": Row(ADMIN | OWNER, 201, NEW),
    "DELETE /users/{user}/tokens": Row(ADMIN | OWNER),
    "DELETE /users/{user}/tokens/{id}": Row(ADMIN | OWNER),
    "POST /rosters/preview": Row(ADMIN, body=b"user\nNEW\n", changes=False),
    "POST /rosters": Row(ADMIN, body=b"user\nNEW\n"),
    "GET /me": Row(USERS),
    "POST /sign-out": Row(USERS),
    # These have empty bodies, which get as far as being read. Signing in has tests of its own.
    "PUT /me/password": Row(USERS, 400, changes=False),
    "GET /sign-in": Row(ANYONE),
    "POST /sign-in/password": Row(ANYONE, 400, changes=False),
    "POST /sign-in/invitation": Row(ANYONE, 400, changes=False),
    "POST /sign-in/oidc": Row(ANYONE, 400, changes=False),
    "POST /sign-in/demo": Row(ANYONE, 400, changes=False),
}


class Walk:
    def __init__(self, server):
        self.server, self.tokens = server, {"nobody": ""}
        self.names = (f"new{number}" for number in itertools.count())
        self.at = AT | {"node": server.json("node", "list")[0]["node"]}
        self.admin("PATCH", "/site", b"queues: [{name: slow}]")
        server.running("--project", "work", "--gpus", 8, "--protected")  # so that the rest waits

    def admin(self, method, path, body=None):
        reply = self.server.request(method, "/api/v1" + path, body)
        assert reply.status < 300, (method, path, reply.text)
        return reply.json

    @property
    def owner(self):
        return Person(self.server, "owner", self.token("owner"))

    def token(self, who):
        if who not in self.tokens:
            self.tokens[who] = Person(self.server, who).token
        return self.tokens[who]

    def set_up(self, route):
        """Makes what the route acts on."""
        self.admin("PATCH", "/site", SPARES)
        if "/workloads/" in route:
            self.at["id"] = self.owner.submit("work", queue="slow")
        if re.search("/script|/array", route):
            batch = {"script": "#SBATCH -A work -q slow -G 1 -a 1-2\nsleep 600"}
            self.at["id"] = self.owner.request("POST", "/workloads", batch).json["id"]
        if route.endswith("/demote"):
            self.admin("POST", f"/workloads/{self.at['id']}/promote")
        if "/workspaces/" in route:
            made = self.owner.request("POST", "/workspaces", WORKSPACE)
            self.at["id"] = made.json["id"]
        if route in ("POST /workspaces/{id}/start", "DELETE /workspaces/{id}"):
            self.admin("POST", f"/workspaces/{self.at['id']}/stop")
        if "/services/" in route:
            wanted = SERVICE | {"name": next(self.names), "replicas": 0}
            made = self.owner.request("POST", "/services", wanted)
            self.at["service"] = made.json["id"]
        if "/network-rules" in route:
            for rule in self.admin("GET", "/network-rules"):
                self.admin("DELETE", f"/network-rules/{rule['id']}")
            self.at["rule"] = self.admin("POST", "/network-rules", {"to_group": "lab"})["id"]
        if "/requests/" in route:
            ask = {"kind": "storage", "group": "lab", "storage": "1Ti"}
            filed = Person(self.server, "group-member").request("POST", "/requests", ask)
            self.at["request"] = filed.json["id"]
        if "/volumes/" in route:
            wanted = {"name": next(self.names), "group": "lab", "size": "1Mi", "projects": ["work"]}
            self.at["volume"] = volume = self.admin("POST", "/volumes", wanted)["id"]
            self.admin("PATCH", f"/volumes/{volume}/access", {"project": "work", "everyone": "read"})
            self.admin("PUT", f"/volumes/{volume}/content?path=file", b"text")
        if route.endswith("/review/apply"):
            self.admin("POST", "/review/propose")
        if "/webhooks/" in route:
            self.at["webhook"] = self.admin("POST", "/webhooks", {"name": next(self.names)} | NEVER_POSTED)["name"]
        if "/secrets/" in route:
            self.at["secret"] = "spare"
            self.admin("PUT", route.split()[1].format(**self.at), {"value": "spare"})
        if route.endswith("/tokens/{id}"):
            self.at["id"] = self.admin("POST", "/users/owner/tokens", {"name": "spare"})["id"]

    def ask(self, method, path, row, who):
        """The status of the answer, and the outcomes that it added to the audit log."""
        body = row.body if isinstance(row.body, bytes | None) else json.dumps(row.body).encode()
        body = body and body.replace(b"NEW", next(self.names).encode())
        token = self.token(who)
        mark = self.admin("GET", "/audit?newest_first=true&limit=1")[0]["id"]
        path = path.format(**self.at | (row.at or {})) + row.query
        reply = self.server.request(method, path, body, token, row.headers)
        added = self.admin("GET", f"/audit?after={mark}&user={who}")
        return reply.status, {entry["outcome"] for entry in added}

    def faults(self, method, path, route):
        row = TABLE[route]
        self.set_up(route)
        for who in sorted(ANYONE - row.allowed):
            got = self.ask(method, path, row, who)
            if got != ((401, set()) if who == "nobody" else (403, {"refused"})):
                yield route, who, got
        changes = row.changes and method not in ("GET", "HEAD")
        for who in sorted(row.allowed):
            status, outcomes = self.ask(method, path, row, who)
            if status != row.status or ("done" in outcomes) != changes:
                yield route, who, (status, outcomes)
            if changes:
                self.set_up(route)
            if changes and re.search("sign-out|tokens|password", route):
                self.tokens = {"nobody": ""}  # some have been revoked


@pytest.fixture
def server(serve):
    return serve("--simulated-gpus", "8", "--workspace-programs", stand_in_programs())


def test_every_route_answers_every_role_as_the_table_says(server, person):
    document = server.request("GET", "/api/v1/openapi.json").json
    routes = {
        f"{method.upper()} {path.removeprefix('/api/v1')}": (method.upper(), path)
        for path, methods in document["paths"].items()
        for method in methods
    }
    routes["HEAD /events"] = ("HEAD", routes.pop("GET /events")[1])
    assert sorted(routes) == sorted(TABLE)
    walk = Walk(server)
    assert [fault for route in TABLE for fault in walk.faults(*routes[route], route)] == []
