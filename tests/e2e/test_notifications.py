"""What people are told, and how it reaches a real SMTP server and a receiver of webhooks."""

import datetime
import email
import email.policy
import http.server
import json
import signal
import socket
import ssl
import subprocess
import threading

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from harness import TWO_LABS, eventually
from people import Person


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Mailbox:
    def __init__(self):
        self.port, self.letters, self.server = free_port(), [], None

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("mistyped@"):
            return "450 domain not found"
        if address.startswith("gone@"):
            return "550 no such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.letters.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def open(self, **options):
        self.server = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="mail", **options)
        self.server.start()


class Receiver:
    """It listens only once it is opened, and answers with `statuses` first."""

    def __init__(self):
        self.port, self.posts, self.statuses, self.server = free_port(), [], [], None
        self.url = f"http://127.0.0.1:{self.port}/secret-path"

    def open(self):
        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(request):
                body = json.loads(request.rfile.read(int(request.headers["content-length"])))
                status = self.statuses.pop(0) if self.statuses else 204
                self.posts += [body] * (status == 204)
                request.send_response(status)
                request.end_headers()

        self.server = http.server.HTTPServer(("127.0.0.1", self.port), Handler)
        threading.Thread(target=self.server.serve_forever, args=[0.05]).start()


@pytest.fixture
def mailbox():
    yield (box := Mailbox())
    if box.server:
        box.server.stop()


@pytest.fixture
def receiver():
    yield (one := Receiver())
    if one.server:
        one.server.shutdown()


@pytest.fixture
def mailing(serve, mailbox, tmp_path):
    def start(more=""):
        (tmp_path / "mail.yaml").write_text(f"url: smtp://127.0.0.1:{mailbox.port}\nfrom: tenure@example.edu\n{more}")
        server = serve("--simulated-gpus", "8", "--mail", tmp_path / "mail.yaml")
        server.apply(TWO_LABS + "users: [{name: admin, email: admin@example.edu}]")
        return server

    return start


def fail(server, *options):
    job = server.submit("--project", "pa", *options, command=["false"])
    server.reaches(job, "failed")
    return job


def told(server):
    return [(one["kind"], one.get("workload")) for one in server.json("notifications")["notifications"]][::-1]


def test_a_notification_survives_a_kill_and_receivers_that_are_down(mailing, mailbox, receiver):
    server = mailing()
    server.ok("webhook", "add", "chat", receiver.url)
    jobs = [fail(server), fail(server)]
    (hook,) = eventually(lambda: [one for one in server.json("webhook", "list") if "trouble" in one], "a failed try")
    assert hook["unsent"] == 2
    server.stop(signal.SIGKILL)
    server.start()
    receiver.statuses = [503]
    receiver.open()
    mailbox.open()
    eventually(lambda: len(receiver.posts) == len(mailbox.letters) == 2, "all four")
    assert [(post["kind"], post["workload"]) for post in receiver.posts] == told(server) == [("failed", job) for job in jobs]
    assert [letter["to"] for letter in mailbox.letters] == ["admin@example.edu"] * 2
    assert mailbox.letters[1].get_content().strip() == receiver.posts[1]["text"]
    eventually(lambda: server.json("webhook", "list")[0]["unsent"] == 0, "none to be left")
    assert "secret-path" not in server.log.read_text() + server.ok("webhook", "list", "--json") + server.ok("audit", "--json") + json.dumps(hook)


def test_a_name_stays_text_in_a_letter_sent_over_starttls_with_a_login(mailing, mailbox, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=mail", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    mailbox.open(tls_context=context, require_starttls=True, auth_required=True,
                 authenticator=lambda *given: AuthResult(success=given[-1].password == b"pw", handled=False))
    server = mailing(f"starttls: true\nuser: tenure\npassword: pw\nca_file: {certificate}")
    fail(server, "--name", "视觉\r\nBcc: x@example.edu\r\n.\r\n")
    (letter,) = eventually(lambda: mailbox.letters, "the letter")
    assert letter["bcc"] is None and "视觉" in letter["subject"] and "has failed" in letter.get_content()


def test_neither_an_unknown_address_nor_a_kind_that_is_off_holds_up_the_rest(mailing, mailbox):
    mailbox.open()
    server = mailing()
    server.apply("users: [{name: admin, email: gone@example.edu}]")
    fail(server)
    eventually(lambda: "is not sent to the mail server" in server.log.read_text(), "the refusal")
    server.apply("users: [{name: admin, email: admin@example.edu}]")
    server.ok("notifications", "mail", "--except", "failed")
    fail(server)
    server.ok("notifications", "mail", "--all")
    last = fail(server)
    (letter,) = eventually(lambda: mailbox.letters, "the letter")
    assert f"Workload {last} " in letter["subject"] and len(told(server)) == 3


def test_a_mailbox_that_is_put_off_holds_up_no_other(mailing, mailbox):
    mailbox.open()
    server = mailing()
    server.apply("users: [{name: ada, role: admin, email: mistyped@example.edu}]")
    server.reaches(Person(server, "ada").submit("pa", command=["false"]), "failed")
    fail(server)
    assert eventually(lambda: mailbox.letters, "the letter")[0]["to"] == "admin@example.edu"


def test_a_borrower_hears_of_its_notice_and_its_start_and_a_webhook_only_of_its_kinds(labs, receiver):
    receiver.open()
    labs.ok("webhook", "add", "starts", receiver.url, "--group", "b", "--kind", "started")
    borrower = labs.running("--project", "pb", "--gpus", 8)
    labs.submit("--project", "pa", "--gpus", 4, command=("sleep", "11"))
    eventually(lambda: receiver.posts, "the start")
    assert told(labs) == [("notice", borrower), ("started", borrower)] and len(receiver.posts) == 1
    assert "a group wants its Min back" in labs.ok("notifications")
    labs.ok("notifications", "read")
    assert told(labs) == [] and "has started" in labs.ok("notifications", "--all")


def test_an_array_is_told_of_once(labs, tmp_path):
    (tmp_path / "job.sh").write_text("#!/bin/sh\n#SBATCH -A pa -a 1-4\nexit 1\n")
    labs.ok("submit", "job.sh")
    eventually(lambda: not labs.json("list"), "all to fail")
    assert [kind for kind, _ in told(labs)] == ["failed"]


def test_only_who_filed_a_request_hears_of_its_verdict(server, person):
    filed = person("member").request("POST", "/requests", {"kind": "quota", "project": "work", "gpus": 1}).json
    server.ok("request", "reject", filed["id"], "--comment", "Next term")
    assert "rejected by admin. Next term" in person("member").ok("notifications")
    assert person("owner").request("GET", "/notifications").json == {"unread": 0, "notifications": []}


def test_a_window_that_is_about_to_close_is_told_of(labs):
    now = datetime.datetime.now(datetime.UTC)
    opens, closes = now - datetime.timedelta(minutes=5), now + datetime.timedelta(minutes=10)
    labs.apply(f"""
queues: [{{name: nights}}]
plans: [{{name: brief, queues: [nights], windows: ["{opens:%a %H:%M}-{closes:%H:%M}"]}}]
projects: [{{name: pa, plan: brief}}]""")
    job = labs.running("--project", "pa", "--queue", "nights", "--gpus", 1)
    assert eventually(lambda: told(labs), "the warning") == [("window_closing", job)]


def test_bad_settings_and_addresses_say_why(labs, tmp_path):
    (tmp_path / "mail.yaml").write_text("from: a@example.edu\nurl: mail.example.edu\n")
    assert "line 2" in labs.error("serve", "--data", tmp_path / "other", "--listen", "127.0.0.1:0", "--mail", "mail.yaml")
    assert "http" in labs.error("webhook", "add", "x", "file:///absent")
    assert "did you mean 'failed'" in labs.error("webhook", "add", "x", "http://127.0.0.1:9", "--kind", "faild")
