"""The PostgreSQL server that `scripts/test postgres` starts. Without one, tests use SQLite."""

import os
import subprocess
import uuid

POSTGRES = os.environ.get("TENURE_TEST_POSTGRES")  # a URL that lacks the database's name
_made = []


def psql(url):
    return ["psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "-vON_ERROR_STOP=1", url]


def sql(url, statement):
    command = [*psql(url), "--command", statement]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def new(options=""):
    """The URL of an empty database, or None for SQLite."""
    if not POSTGRES:
        return None
    _made.append(f"test_{uuid.uuid4().hex}")
    sql(POSTGRES + "postgres", f"CREATE DATABASE {_made[-1]} {options}")
    return POSTGRES + _made[-1]


def drop_all():
    while _made:
        sql(POSTGRES + "postgres", f"DROP DATABASE {_made.pop()} (FORCE)")


def control(*words):
    """Runs pg_ctl on the server."""
    subprocess.run([os.environ["TENURE_TEST_POSTGRES_CTL"], *words], check=True)
