import os
import signal
from concurrent.futures import ThreadPoolExecutor, as_completed

import accounts
import pytest
from accounts import ORDINARY_ACCOUNT, Desk, add_local_user, audited, me, members
from peers import Slapd


@pytest.fixture(scope="module")
def certificates():
    with accounts.certificates() as made:
        yield made


@pytest.fixture
def ldap(tmp_path, certificates):
    slapd = Slapd(tmp_path, certificates)
    slapd.person("ada", cn="Ада Лавлейс", mail="ada@example.edu")
    slapd.group("Vision-Lab", "ada")
    yield slapd
    slapd.stop()


def settings(ldap, url=None, **more):
    return f"""
ldap:
  url: {url or ldap.url}
  bind_dn: {ldap.ADMIN}
  bind_password: directory-secret
  user_base: ou=people,{ldap.SUFFIX}
  group_base: ou=groups,{ldap.SUFFIX}
  groups:
    - {{directory: vision-lab, group: a}}
    - {{directory: "cn=heads,ou=groups,{ldap.SUFFIX}", group: a, admin: true}}
    - {{directory: students, group: b}}
""" + "".join(f"  {key}: {value}\n" for key, value in more.items())


def sign_in(server, name, password=None):
    return accounts.sign_in(server, name, f"{name}-in-ldap" if password is None else password)


def test_login_makes_the_user_from_the_directory(site, ldap):
    server = site(settings(ldap))
    desk = Desk(server)
    desk.ok("login", server.url, typed="Ada\nada-in-ldap\n")
    assert desk.ok("whoami") == "ada (user, ldap)\n"
    user = server.json("user", "show", "ada")
    assert (user["full_name"], user["email"]) == ("Ада Лавлейс", "ada@example.edu")
    assert members(server, "groups/a") == {"ada": "member"}
    assert "kept there" in desk.error("password", typed="ada-in-ldap\nsomething new\n")
    assert "in-ldap" not in server.request("GET", "/api/v1/audit").text + server.log.read_text()


def test_wrong_passwords_and_odd_names_are_refused_alike(site, ldap):
    server = site(settings(ldap))
    tries = [("ada", "wrong"), ("ada", ""), ("ada", "ada-in-ldap\0"), ("bob", "ada-in-ldap")]
    tries += [(name, "ada-in-ldap") for name in ["*", "ad*", "ada)(uid=*", "ａｄａ", "ada\0"]]
    replies = [sign_in(server, *each) for each in tries]
    assert {(r.status, r.json["detail"]) for r in replies} == {(401, "the name or the password is wrong")}
    assert len([e for e in audited(server, "signInWithPassword") if e["outcome"] == "refused"]) == len(tries)
    assert sign_in(server, "ada").status == 201


def test_groups_follow_the_directory_and_spare_what_an_admin_gave(site, ldap):
    server = site(settings(ldap))
    ldap.group("heads", "ada")
    assert sign_in(server, "ada").status == 201
    assert members(server, "groups/a") == {"ada": "admin"}
    assert server.request("PUT", "/api/v1/groups/b/members/ada", {}).status == 200

    ldap.delete("cn=heads,ou=groups,")
    sign_in(server, "ada")
    assert members(server, "groups/a") == {"ada": "member"}
    ldap.delete("cn=Vision-Lab,ou=groups,")
    sign_in(server, "ada")
    assert (members(server, "groups/a"), members(server, "groups/b")) == ({}, {"ada": "member"})


def test_only_mapped_or_enrolled_people_get_in(site, ldap):
    server = site(settings(ldap))
    for name in ["bob", "cy", "dee"]:
        ldap.person(name)
    ldap.add("cn=students,ou=groups,", objectClass="posixGroup", cn="students", gidNumber="5000", memberUid="cy")
    server.ok("user", "create", "dee", "--source", "ldap")
    assert [sign_in(server, name).status for name in ["bob", "cy", "dee"]] == [403, 201, 201]
    assert members(server, "groups/b") == {"cy": "member"}
    server.ok("user", "disable", "cy")
    assert "disabled" in sign_in(server, "cy").json["detail"]


def test_a_filter_narrows_who_is_found(site, ldap):
    server = site(settings(ldap, new_users="all", user_filter="(mail=*)"))
    ldap.person("bob")
    assert [sign_in(server, name).status for name in ["ada", "bob"]] == [201, 401]


def test_the_directory_takes_over_no_local_user(site, ldap):
    server = site(settings(ldap, new_users="all"))
    ldap.person("admin")
    add_local_user(server, "ada")
    assert [sign_in(server, name).status for name in ["admin", "ada"]] == [401, 401]
    assert me(server, accounts.sign_in(server, "ada").json["token"]).json["source"] == "local"

    server.ok("user", "set", "ada", "--source", "ldap")
    assert (sign_in(server, "ada").status, accounts.sign_in(server, "ada").status) == (201, 401)


def test_a_name_that_is_given_to_someone_new_does_not_bring_the_account(site, ldap):
    server = site(settings(ldap))
    assert sign_in(server, "ada").status == 201
    ldap.delete("uid=ada,ou=people,")
    ldap.person("ada")
    assert "belongs to another account" in sign_in(server, "ada").json["detail"]


def test_unix_accounts_come_from_the_directory_but_never_root(site, ldap):
    server = site(settings(ldap, new_users="all", unix_account_from="employeeNumber"))
    linked = {}
    for name, account in {"b": ORDINARY_ACCOUNT, "c": "root", "d": "daemon", "e": "absent"}.items():
        ldap.person(name, employeeNumber=account)
        linked[name] = me(server, sign_in(server, name).json["token"]).json.get("unix_account")
    assert linked == {"b": ORDINARY_ACCOUNT, "c": None, "d": None, "e": None}


@pytest.mark.parametrize("start_tls", [False, True])
@pytest.mark.parametrize("authority, status", [("ca", 201), ("other_ca", 503), (None, 503)])
def test_tls_needs_a_trusted_certificate(site, ldap, certificates, start_tls, authority, status):
    more = {"ca_file": getattr(certificates, authority)} if authority else {}
    server = site(settings(ldap, ldap.url if start_tls else ldap.secure_url, start_tls=start_tls, **more))
    assert sign_in(server, "ada").status == status


def test_a_directory_that_is_down_costs_no_attempts(site, ldap):
    server = site(settings(ldap))
    ldap.stop()
    assert {sign_in(server, "ada").status for _ in range(7)} == {503}
    ldap.start()
    assert sign_in(server, "ada").status == 201


@pytest.mark.parametrize("url", ["url", "secure_url"])
def test_a_directory_that_hangs_holds_up_nothing_else(site, ldap, certificates, url):
    server = site(settings(ldap, getattr(ldap, url), ca_file=certificates.ca))
    ldap.process.send_signal(signal.SIGSTOP)
    os.waitpid(ldap.process.pid, os.WUNTRACED)  # until then, some of its threads may still answer
    with ThreadPoolExecutor(40) as pool:
        try:
            tries = [pool.submit(sign_in, server, f"user{n}") for n in range(40)]
            assert "try again in a moment" in next(as_completed(tries)).result().json["detail"]
            assert me(server, add_local_user(server, "local")).status == 200
            assert not all(attempt.done() for attempt in tries)
            assert {attempt.result().status for attempt in tries} == {503}
        finally:
            ldap.process.send_signal(signal.SIGCONT)
