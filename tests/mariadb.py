"""A real MariaDB on loopback. `mariadb` is the URL of a fresh database in it."""

import getpass
import itertools
import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress

import pymysql
import pytest
from pymysql.constants import CLIENT
from sqlalchemy import make_url

_numbers = itertools.count()


def execute(url, script):
    url = make_url(url)
    options = {"client_flag": CLIENT.MULTI_STATEMENTS, "autocommit": True, "user": url.username}
    link = pymysql.connect(host=url.host, port=url.port, database=url.database, **options)
    with link, link.cursor() as cursor:
        cursor.execute(script)


@pytest.fixture(scope="session")
def mariadb_server(tmp_path_factory):
    program = shutil.which("mariadbd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program:
        stop = pytest.fail if os.environ.get("OKF_REQUIRE_MARIADB") else pytest.skip
        stop("mariadbd is not on PATH")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [f"--datadir={tmp_path_factory.mktemp('mariadb')}", f"--user={getpass.getuser()}"]
    options += ["--skip-grant-tables", "--bind-address=127.0.0.1", f"--port={port}", "--socket="]
    url = f"mysql://okf@127.0.0.1:{port}"
    with subprocess.Popen([program, "--no-defaults", *options]) as server:
        try:
            while server.poll() is None:
                with suppress(pymysql.OperationalError):
                    execute(url, "SELECT 1")
                    break
                time.sleep(0.1)
            yield url
        finally:
            server.kill()


@pytest.fixture
def mariadb(mariadb_server):
    name = f"test_{next(_numbers)}"
    execute(mariadb_server, f"CREATE DATABASE {name}")
    return f"{mariadb_server}/{name}"
