import json
import os
import pty
import re
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from accounts import PASSWORD, Desk, add_local_user, audited, certificates, me, sign_in
from harness import PATIENCE, PROGRAM, eventually


def test_login_saves_a_private_session_and_logout_revokes_it(server):
    add_local_user(server, "ada")
    desk = Desk(server)
    assert "tenure login" in desk.error("whoami", TENURE_URL=server.url)
    desk.ok("login", server.url + "/", "--user", " Ada", typed=PASSWORD + "\r\n")
    assert stat.S_IMODE(desk.saved.stat().st_mode) == 0o600
    assert desk.ok("whoami") == "ada (user, local)\n"
    assert desk.ok("whoami", TENURE_TOKEN=server.token) == "admin (admin, local)\n"

    token = json.loads(desk.saved.read_text())["token"]
    desk.ok("logout", TENURE_TOKEN=server.token)
    assert (me(server, token).status, me(server, server.token).status) == (401, 200)
    assert token not in desk.saved.read_text()
    desk.ok("login", typed=f"ada\n{PASSWORD}\n")


def test_a_saved_token_goes_to_no_other_server(server):
    add_local_user(server, "ada")
    desk = Desk(server)
    desk.ok("login", server.url, typed=f"ada\n{PASSWORD}\n")
    other_name = server.url.replace("127.0.0.1", "localhost")
    assert "run `tenure login`, or set" in desk.error("whoami", TENURE_URL=other_name)
    desk.saved.write_text("{")
    assert "is damaged" in desk.error("whoami")
    desk.ok("login", server.url, typed=f"ada\n{PASSWORD}\n")


def test_a_terminal_does_not_show_the_password(server):
    add_local_user(server, "ada")
    keyboard, terminal = pty.openpty()
    process = subprocess.Popen(
        [server.program, "login", server.url, "--user", "ada"],
        env={"HOME": str(server.folder)},
        **dict.fromkeys(["stdin", "stdout", "stderr"], terminal),
    )
    assert os.read(keyboard, 100) == b"Password: "
    os.write(keyboard, PASSWORD.encode() + b"\n")
    assert process.wait(PATIENCE) == 0
    assert os.read(keyboard, 1000).strip().startswith(b"Signed in")
    os.close(keyboard)
    os.close(terminal)


def test_sign_ins_and_failures_are_audited_and_secrets_are_not_stored(sqlite_server):
    server = sqlite_server
    token = add_local_user(server, "ada")
    wrong, unknown = sign_in(server, "ada", "incorrect horse"), sign_in(server, "hunter2")
    assert (wrong.status, wrong.text) == (401, unknown.text)
    assert [(e["name"], e["outcome"], e["address"]) for e in audited(server, "signInWithPassword")] == [
        ("ada", "done", "127.0.0.1"),
        ("ada", "refused", "127.0.0.1"),
        ("(unknown)", "refused", "127.0.0.1"),
    ]
    stored = b"".join(file.read_bytes() for file in server.data.glob("tenure.db*"))
    assert b"$argon2id$" in stored
    assert not any(secret.encode() in stored for secret in ["correct horse", "hunter2", token])


def test_attempts_are_limited_even_when_made_at_once(server):
    for name in ["ada", "bob"]:
        add_local_user(server, name)
    with ThreadPoolExecutor(10) as pool:
        statuses = pool.map(lambda n: sign_in(server, "ADA"[:n] + "ada"[n:], "guess").status, range(10))
    assert sorted(statuses) == [401] * 5 + [429] * 5
    assert "try again in 1" in sign_in(server, "ada").json["detail"]
    assert sign_in(server, "bob").status == 201


def test_a_change_of_password_ends_other_sessions(server):
    elsewhere = add_local_user(server, "ada")
    desk = Desk(server)
    desk.ok("login", server.url, typed=f"ada\n{PASSWORD}\n")
    script = desk.ok("token", "create", "nightly").strip()
    assert "current password is wrong" in desk.error("password", typed="guess\nпароль из слов\n")
    assert "has 6 characters" in desk.error("password", typed=f"{PASSWORD}\nпароль\n")
    desk.ok("password", typed=f"{PASSWORD}\nпароль из слов\n")
    desk.ok("whoami")
    assert (me(server, elsewhere).status, me(server, script).status) == (401, 200)
    assert [sign_in(server, "ada", word).status for word in [PASSWORD, "пароль из слов"]] == [401, 201]


def test_an_invitation_sets_a_password_once(server):
    server.ok("user", "create", "ada")
    assert sign_in(server, "ada", "").status == 401
    old, code = (server.json("user", "invite", "ada")["code"] for _ in range(2))
    desk, words = Desk(server), ["login", server.url, "--invitation"]
    assert "unknown, used or expired" in desk.error(*words, typed=f"{old}\n{PASSWORD}\n")
    assert "at least 8" in desk.error(*words, typed=f"{code}\nshort\n")
    assert "as ada" in desk.ok(*words, typed=f" {code.upper()} \n{PASSWORD}\n")
    assert "unknown, used or expired" in desk.error(*words, typed=f"{code}\nanother one\n")
    assert sign_in(server, "ada").status == 201


def test_tokens_are_listed_revoked_and_expire(server):
    session = add_local_user(server, "ada")
    ada = {"TENURE_TOKEN": session}
    script = server.ok("token", "create", "nightly", **ada).strip()
    brief = server.ok("token", "create", "brief", "--expires-in", "1s", **ada).strip()
    listed = server.json("token", "list", "--user", "ada")
    assert [token["kind"] for token in listed] == ["session", "api", "api"]
    assert script not in json.dumps(listed)
    eventually(lambda: "expired at" in me(server, brief).text, "the token to expire")

    longer = ["token", "create", "longer", "--expires-in"]
    assert "outlives it" in server.error(*longer, "91d", TENURE_TOKEN=script)
    assert "366d" in server.error(*longer, "367d", **ada)
    assert "has no token 1" in server.error("token", "revoke", "1", **ada)  # the admin's
    server.ok("token", "revoke", listed[1]["id"], **ada)
    assert (me(server, script).status, me(server, session).status) == (401, 200)
    server.ok("token", "revoke", "--all", "--user", "ada")
    assert me(server, session).status == 401


def test_sessions_last_as_long_as_the_site_says(serve, tmp_path):
    (tmp_path / "sign-in.yaml").write_text("session: 1s")
    server = serve("--sign-in", tmp_path / "sign-in.yaml")
    session = add_local_user(server, "ada")
    eventually(lambda: "expired at" in me(server, session).text, "the session to expire")


@pytest.mark.parametrize("mishap", [["user", "disable"], ["user", "delete"], ["token", "revoke", "--all", "--user"]])
def test_the_owner_of_the_data_recovers_admin(server, mishap):
    lost = server.token
    server.ok(*mishap, "admin", TENURE_TOKEN=add_local_user(server, "ada", "--role", "admin"))
    server.stop()
    assert me(server.start(), server.token).status == 401
    server.stop()
    server.options += ("--recover-admin",)
    server.start()
    assert (me(server, server.token).json["role"], me(server, lost).status) == ("admin", 401)
    assert stat.S_IMODE((server.data / "admin.token").stat().st_mode) == 0o600
    assert audited(server, "recoverAdmin")


def refusal_to_serve(folder, *options):
    command = [PROGRAM, "serve", "--data", folder / "data", "--listen", "127.0.0.1:0", *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1
    return done.stderr


@pytest.fixture(scope="module")
def made():
    with certificates() as files:
        yield files


def test_tls(made, serve, tmp_path):
    halves = ["--tls-cert", made.chain, "--tls-key"]
    assert "give both" in refusal_to_serve(tmp_path, *halves[:2])
    assert "does not belong" in refusal_to_serve(tmp_path, *halves, made.other_key)
    assert "no key in PEM" in refusal_to_serve(tmp_path, *halves, made.ca)

    server = serve(*halves, made.key, ca_file=made.ca)
    add_local_user(server, "ada")
    desk, typed = Desk(server), f"ada\n{PASSWORD}\n"
    for url, options in [
        (server.url, []),
        (server.url, ["--ca-file", made.other_ca]),
        (server.url.replace("127.0.0.1", "localhost"), ["--ca-file", made.ca]),
    ]:
        assert "is not trusted" in desk.error("login", url, *options, typed=typed)
    assert "speaks TLS" in desk.error("login", f"http://{server.address}", typed=typed)
    desk.ok("login", server.url, "--ca-file", made.ca, typed=typed)
    assert desk.ok("whoami").startswith("ada")

    job = server.submit("--gpus", "0", command=["seq", "200000"])
    assert server.ok("logs", "--follow", job).endswith("\n199999\n200000\n")
    assert server.request("PATCH", "/api/v1/site", b"#" * (5 << 20)).status == 413


@pytest.mark.parametrize(
    "text, message",
    [
        ("sesion: 1h", "line 1.*did you mean 'session'"),
        ("ldap:\n  user_base: x\n  url: ldap://directory.invalid", "line 3.*in clear"),
        ("ldap: {url: 'ldap://127.0.0.1', user_base: x, bind_dn: y}", "both bind_dn and"),
        ("oidc: {issuer: 'http://127.0.0.1.invalid', client_id: x}", "must begin with https"),
        ("oidc: {issuer: 'http://127.0.0.1', client_id: x, ca_file: absent.pem}", "absent.pem"),
    ],
)
def test_a_bad_sign_in_file_stops_the_start(tmp_path, text, message):
    (tmp_path / "sign-in.yaml").write_text(text)
    assert re.search(message, refusal_to_serve(tmp_path, "--sign-in", tmp_path / "sign-in.yaml"))
    assert not (tmp_path / "data").exists()
