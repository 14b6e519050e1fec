import csv
import stat

from accounts import PASSWORD, members
from harness import REPOSITORY

CLEAN = (REPOSITORY / "examples/roster.csv").read_text()
ROWS = list(csv.reader(CLEAN.splitlines()))


def roster(server, content):
    path = server.folder / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def enrol(server, content, *options):
    return server.json("enrol", roster(server, content), "--project", "pa", *options)


def without(people, *keys):
    return [{key: value for key, value in one.items() if key not in keys} for one in people]


def test_a_preview_changes_nothing_and_says_what_enrolling_does(labs):
    options = ["--group", "a", "--expires", "2099-06-30"]
    preview = enrol(labs, CLEAN, *options)
    assert len(labs.json("user", "list")) == 1
    enrolled = enrol(labs, CLEAN, *options, "--apply")
    assert without(enrolled, "invitation") == preview
    students = {f"student{n}": "member" for n in (1, 2, 3)}
    assert members(labs, "projects/pa") == students | {"tutor1": "manager"}
    assert members(labs, "groups/a") == students | {"tutor1": "member"}
    assert labs.json("user", "show", "student3")["full_name"] == "Три, Студент"
    assert {one["action"] for one in enrol(labs, CLEAN, *options, "--apply")} == {"keep"}

    proof = {"code": enrolled[1]["invitation"], "password": PASSWORD}
    assert labs.request("POST", "/api/v1/sign-in/invitation", proof, "").json["user"] == "student2"


def test_a_roster_as_spreadsheets_save_it_enrols_the_same_people(labs):
    def joined(separator, ending="\n"):
        return "".join(separator.join(row) + ending for row in ROWS)

    expected = without(enrol(labs, CLEAN), "line")
    for content in [
        "\ufeff" + joined(";", "\r\n"),
        joined("\t", "\r\n").encode("utf-16"),
        "Machine learning, spring\n\n" + CLEAN.replace("\n", "\n,,,\n"),
        CLEAN.replace("user,full_name,email,role", "Username,NAME,E-mail, Role"),
        CLEAN.replace("student1,", " Student1 ,").replace("manager", "Manager"),
        "".join(f"Number,{line}\n" for line in CLEAN.splitlines()),
        CLEAN + CLEAN,
        CLEAN.replace("Student One", '"Student\r\nOne"').replace("Tutor ", "Tutor\u00a0"),
    ]:
        assert without(enrol(labs, content), "line") == expected, content


def test_days_as_spreadsheets_write_them(labs):
    days = {"2099/6/3": "06-03", "3.6.2099": "06-03", "30/06/2099": "06-30", "6/30/2099": "06-30"}
    days |= {"6/6/2099": "06-06", "2099-06-03T09:00:00-02:00": "06-03"}
    people = enrol(labs, "user,expiry\n" + "".join(f"s{n},{day}\n" for n, day in enumerate(days)))
    assert [one["expires_at"][:10] for one in people] == [f"2099-{day}" for day in days.values()]


def test_a_fault_names_its_line_and_enrols_nobody(labs):
    labs.ok("user", "create", "ada", "--email", "ada@example.edu")
    start = "user,email,project,role,expires,unix_account\nfine,fine@example.edu,,,,\n"
    for row, cause in [
        (",x@example.edu,,,,", "no name"),
        ("=cmd(),,,,,", "is not a name"),
        ("2.02E+09,,,,,", "is not a name"),
        ("bob,not an address,,,,", "not an address"),
        ("bob,,nowhere,,,", "no project 'nowhere'"),
        ("bob,,,owner,,", "role"),
        ("bob,,,,01/02/2099,", "year first"),
        ("bob,,,,2001-01-01,", "has passed"),
        ("bob,,,,,root", "nothing runs as root"),
        ("bob,", "2 cells"),
        ("Fine,other@example.edu,,,,", "also on line 2"),
        ("ada,other@example.edu,,,,", "may be someone else"),
        ("学生,,,,,".encode("gb18030"), "UTF-8"),
    ]:
        content = start.encode() + (row if isinstance(row, bytes) else row.encode())
        message = labs.error("enrol", roster(labs, content), "--project", "pa", "--apply")
        assert "roster.csv: line 3" in message and cause in message, message
    assert "nobody under it" in labs.error("enrol", roster(labs, "user\n"))
    assert (len(labs.json("user", "list")), members(labs, "projects/pa")) == (2, {})


def test_a_roster_takes_nothing_from_those_who_have_accounts(labs):
    labs.ok("user", "create", "tutor1", "--full-name", "Kept")
    labs.request("PUT", "/api/v1/projects/pa/members/tutor1", {"role": "admin"})
    labs.ok("user", "create", "student1", "--expires", "2001-01-01")
    labs.ok("user", "create", "student2", "--expires", "2100-01-01")
    people = enrol(labs, CLEAN, "--expires", "2099-06-30", "--apply")
    assert [(one["action"], "invitation" in one) for one in people] == [
        ("update", False),
        ("update", False),
        ("create", True),
        ("keep", False),
    ]
    years = {user["name"]: user.get("expires_at", "")[:4] for user in labs.json("user", "list")}
    assert years == {"admin": "", "tutor1": "", "student1": "2099", "student2": "2100", "student3": "2099"}
    assert members(labs, "projects/pa")["tutor1"] == "admin"


def test_a_name_like_a_formula_stays_text_among_the_invitations(labs):
    codes = labs.folder / "codes.csv"
    words = ["enrol", roster(labs, "user,name\nada,=1+1\n"), "--apply", "--invitations", "codes.csv"]
    [ada] = labs.json(*words)
    assert ada["full_name"] == "=1+1"
    assert list(csv.reader(codes.open(encoding="utf-8-sig")))[1] == ["ada", "'=1+1", "", ada["invitation"]]
    assert stat.S_IMODE(codes.stat().st_mode) == 0o600
    assert "exists" in labs.error(*words)


def test_the_largest_roster(labs):
    content = "user\n" + "".join(f"s{n}\n" for n in range(5000))
    assert "5000 rows at most" in labs.error("enrol", roster(labs, content + "another\n"))
    assert not any("invitation" in one for one in enrol(labs, content, "--source", "ldap", "--apply"))
    assert len(labs.json("user", "list", "--source", "ldap")) == 5000
