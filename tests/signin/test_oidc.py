import base64
import hmac
import json
import re
import time

import pytest
from accounts import Desk, add_local_user, audited, me, members, sign_in
from harness import PATIENCE, eventually
from peers import Provider


@pytest.fixture(scope="module")
def running_provider(tmp_path_factory):
    provider = Provider(tmp_path_factory.mktemp("oidc"))
    yield provider
    provider.stop()


@pytest.fixture
def oidc(running_provider):
    running_provider.person("s1", preferred_username="Ada", name="艾达", groups=["vision"])
    return running_provider


def settings(oidc, client="tenure", **more):
    return f"""
oidc:
  issuer: {oidc.issuer}
  client_id: {client}
  groups: [{{directory: vision, group: a}}, {{directory: heads, group: b, admin: true}}]
""" + "".join(f"  {key}: '{value}'\n" for key, value in more.items())


def present(server, proof):
    return server.request("POST", "/api/v1/sign-in/oidc", proof, "")


def refusal(server, proof, status=401):
    reply = present(server, proof)
    assert reply.status == status, reply.text
    assert audited(server, "signInWithOidc")[-1]["reason"] == reply.json["detail"]
    return reply.json["detail"]


def encoded(data):
    text = data if isinstance(data, bytes) else json.dumps(data).encode()
    return base64.urlsafe_b64encode(text).decode().rstrip("=")


def claims_of(proof):
    return json.loads(base64.urlsafe_b64decode(proof["id_token"].split(".")[1] + "=="))


def login(server, oidc, **answers):
    def polls():
        return oidc.log.read_text().count("authorization_pending")

    earlier = polls()
    process = Desk(server).spawn("login", server.url)
    eventually(lambda: polls() > earlier, "the client to be told to wait")
    oidc.approve(re.match(r"Open (\S+) in a browser", process.stderr.readline())[1], "s1", **answers)
    return "".join(process.communicate(timeout=PATIENCE))


def test_login_by_the_device_flow(site, oidc):
    server = site(settings(oidc))
    assert f"Signed in to {server.url} as ada" in login(server, oidc)
    assert json.loads(Desk(server).ok("whoami", "--json"))["full_name"] == "艾达"
    assert members(server, "groups/a") == {"ada": "member"}


def test_a_login_that_is_declined_saves_nothing(site, oidc):
    server = site(settings(oidc))
    assert "did not sign you in" in login(server, oidc, abort="yes")
    assert not Desk(server).saved.exists()


def test_an_expired_token_is_refused(site, oidc):
    server = site(settings(oidc))
    oidc.person("s1", preferred_username="ada", groups=["vision"], token_seconds=1)
    proof = oidc.proof("s1")
    eventually(lambda: time.time() > claims_of(proof)["exp"])
    assert "expired at" in refusal(server, proof)


def test_a_token_for_another_audience_is_refused(site, oidc):
    assert "another audience" in refusal(site(settings(oidc)), oidc.proof("s1", client="wiki"))


def test_a_wrong_signature_is_refused(site, oidc):
    server = site(settings(oidc))
    proof = oidc.proof("s1")
    header, payload, signature = proof["id_token"].split(".")
    shared = f"{encoded({'alg': 'HS256'})}.{payload}"
    for token in [
        f"{header}.{encoded(claims_of(proof) | {'sub': 's2'})}.{signature}",
        f"{header}.{payload}.{oidc.proof('s1')['id_token'].split('.')[2]}",
        f"{header}.{payload}.",
        f"{encoded({'alg': 'none'})}.{payload}.",
        f"{shared}.{encoded(hmac.digest(b'tenure', shared.encode(), 'sha256'))}",
        f"{encoded({'alg': 'ES256'})}.{payload}.AAAA",
        f"{encoded({'alg': 5})}.{payload}.{signature}",
        f"{encoded([])}.{payload}.{signature}",
        "..",
        "",
    ]:
        assert "signature" in refusal(server, proof | {"id_token": token}), token
    assert present(server, proof).status == 201


def test_new_keys_are_learned_and_old_ones_dropped(site, oidc):
    server = site(settings(oidc))
    assert present(server, oidc.proof("s1")).status == 201
    old = oidc.proof("s1")
    oidc.stop()
    assert present(server, old).status == 503
    oidc.start()
    new = oidc.proof("s1")
    eventually(lambda: time.sleep(0.5) or present(server, new).status == 201, "the new keys")
    assert "signature" in refusal(server, old)


def test_a_token_signs_in_once(site, oidc):
    server = site(settings(oidc, client="curve"))
    proof = oidc.proof("s1", client="curve")
    assert present(server, proof).status == 201
    assert "used already" in refusal(server, proof)


def test_another_persons_access_token_lends_no_claims(site, oidc):
    oidc.person("s2", preferred_username="bob", groups=["heads"])
    proof = oidc.proof("s1") | {"access_token": oidc.proof("s2")["access_token"]}
    assert "does not go with" in refusal(site(settings(oidc)), proof)


def test_the_provider_takes_over_nobody(site, oidc):
    server = site(settings(oidc, new_users="all"))
    add_local_user(server, "bob")
    assert present(server, oidc.proof("s1")).status == 201
    for name in ["admin", "Bob", "ada"]:
        oidc.person("s2", preferred_username=name)
        assert "belongs to another account" in refusal(server, oidc.proof("s2"), 403)
    assert sign_in(server, "ada", "any password").status == 401


def test_a_person_keeps_their_account_through_a_change_of_name_and_groups(site, oidc):
    server = site(settings(oidc))
    present(server, oidc.proof("s1"))
    oidc.person("s1", preferred_username="admin", name="Two\nlines", groups=["heads", "VISION"])
    user = me(server, present(server, oidc.proof("s1")).json["token"]).json
    assert (user["name"], user["role"], user["full_name"]) == ("ada", "user", "艾达")
    assert (members(server, "groups/a"), members(server, "groups/b")) == ({}, {"ada": "admin"})


def test_names_from_addresses(site, oidc):
    server = site(settings(oidc, new_users="all", name_from="email", name_suffix="@example.edu"))
    oidc.person("s1", email="ada@example.edu", email_verified=False)
    assert "has not verified" in refusal(server, oidc.proof("s1"), 403)
    oidc.person("s1", email="ada@example.com", email_verified=True)
    assert "does not end in" in refusal(server, oidc.proof("s1"), 403)
    oidc.person("s1", email="ada@example.edu", email_verified=True)
    assert present(server, oidc.proof("s1")).json["user"] == "ada"
