"""A real PostgreSQL on loopback. `postgres` is the URL of a fresh database in it."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

PASSWORD = "tide-table-7"
_numbers = itertools.count()


def execute(url, script):
    """Runs statements that may write, as the database's owner."""
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(script)


def _programs():
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    found = max(debian, key=lambda path: float(path.parts[-3]), default=shutil.which("initdb"))
    if not found:
        stop = pytest.fail if os.environ.get("OKF_REQUIRE_POSTGRES") else pytest.skip
        stop("PostgreSQL's initdb is neither in /usr/lib/postgresql nor on PATH")
    return Path(found).parent


@pytest.fixture(scope="session")
def postgres_server():
    """The server's URL, without a database."""
    programs = _programs()
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None  # it refuses root
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Not under tmp_path, which another user can't enter.
    with tempfile.TemporaryDirectory(prefix="okf-postgres-") as folder:

        def run(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            done = subprocess.run(command, cwd=folder, user=user, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr

        password = Path(folder, "password")
        password.write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(password, user)
        run("initdb", "-Uokf", "--pwfile=password", "-Apassword", "-EUTF8", "--no-locale", "-N")
        with Path(folder, "data", "postgresql.conf").open("a") as settings:
            settings.write(
                f"listen_addresses = '127.0.0.1'\nport = {port}\nunix_socket_directories = ''\n"
                "fsync = off\nshared_buffers = 16MB\n"
            )
        run("pg_ctl", "-l", "log", "-w", "start")
        try:
            yield f"postgresql://okf:{PASSWORD}@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-m", "immediate", "-w", "stop")


@pytest.fixture
def postgres(postgres_server):
    name = f"test_{next(_numbers)}"
    execute(f"{postgres_server}/postgres", f"CREATE DATABASE {name}")
    return f"{postgres_server}/{name}"
