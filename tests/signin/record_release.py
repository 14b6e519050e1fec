"""Run by name, it records a site whose user came from LDAP for tests/e2e/test_promises.py."""

import releases
from test_ldap import certificates, ldap, settings, sign_in  # noqa: F401


def test_record(site, ldap):  # noqa: F811
    server = site(settings(ldap))
    assert sign_in(server, "ada").status == 201
    paths = ["users", "users/ada/tokens", "groups/a/members"]
    releases.record(server, "directory/" + server.ok("--version").split()[-1], paths)
