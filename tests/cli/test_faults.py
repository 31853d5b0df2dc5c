"""Interruptions, full disks and other people's files leave nothing half-written, stale or lost."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from proofcheck import Claim, check, verify
from tests.command import COMMAND, certificates, environment, files, proofcheck

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sends signals and reads /proc")

CLAIMS = """
import os, pathlib, time
from proofcheck import Claim

def stall():
    pathlib.Path("draft").write_text(str(os.getpid()))
    os.rename("draft", "worker")
    time.sleep(600)

{first}
lemma = Claim("lemma", "x^2 >= {constant}")
Claim("above", "(y + 1)^2 >= 0", using=[lemma.at(x="y + 1")])
Claim("unchanged", "x > 0", expect="refuted")
"""


def write_claims(folder, constant=0, first=""):
    (folder / "claims.py").write_text(CLAIMS.format(constant=constant, first=first))


def start(folder):
    words = [*COMMAND, "run", "--json", "--jobs", "1", "claims.py"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(words, cwd=folder, env=environment(), start_new_session=True, **pipes)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ")[1][0] == "Z"
    except OSError:
        return True


@pytest.fixture(scope="module")
def passing(tmp_path_factory):
    folder = tmp_path_factory.mktemp("passing")
    write_claims(folder)
    assert proofcheck("run", "claims.py", "--jobs", 1, cwd=folder).returncode == 0
    return files(folder / "certificates")


@pytest.fixture
def out(passing, tmp_path):
    """The certificates of an earlier run."""
    (tmp_path / "certificates").mkdir()
    for name, data in passing.items():
        (tmp_path / "certificates" / name).write_bytes(data)
    return tmp_path / "certificates"


@pytest.fixture
def stalled(out, tmp_path):
    """A run that is stuck on its first claim, after `lemma` was made false; and its worker."""
    write_claims(tmp_path, constant=1, first='Claim("stall", "x^4 >= 0", witness=stall)')
    with start(tmp_path) as run:
        try:
            wait_until((tmp_path / "worker").exists)
            yield run, int((tmp_path / "worker").read_text())
        finally:
            run.kill()


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGTERM, 143), (os.kill, signal.SIGKILL, -9)],
    ids=["ctrl-c", "terminated", "killed"],
)
def test_an_interrupted_run_leaves_no_stale_pass_and_no_process(stalled, out, send, number, status):
    run, worker = stalled
    send(run.pid, number)
    assert "Traceback" not in run.communicate()[1] and run.returncode == status
    wait_until(lambda: has_ended(worker))
    assert list(certificates(out)) == ["unchanged.json"]


def test_a_killed_worker_costs_one_claim(stalled, out):
    run, worker = stalled
    os.kill(worker, signal.SIGKILL)
    results = [json.loads(line) for line in run.communicate()[0].splitlines()]
    assert [row["verdict"] for row in results] == ["unproved", "refuted", "unproved", "refuted"]
    assert "killed" in results[0]["reason"] and run.returncode == 1
    assert "rejected" not in {result.verdict for result in verify(out)}


def test_a_full_disk(out, passing, tmp_path):
    write_claims(tmp_path, constant=1)
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    done = proofcheck("run", "claims.py", "--jobs", 1, cwd=tmp_path, before=full, PYTHONDONTWRITEBYTECODE="1")
    assert done.returncode == 2 and "File too large" in done.stderr
    assert certificates(out) == {"unchanged.json": passing["unchanged.json"]}


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").write_text("mine")
    done = proofcheck("check", "x^2 >= 0", "--out", tmp_path / "file" / "below")
    assert done.returncode == 2 and "below" in done.stderr
    assert files(tmp_path) == {"file": b"mine"}


def test_two_runs_into_one_folder(passing, tmp_path):
    write_claims(tmp_path)
    with start(tmp_path) as one, start(tmp_path) as two:
        assert (one.wait(), two.wait()) == (0, 0)
    assert files(tmp_path / "certificates") == passing


def test_a_file_of_the_users_is_never_replaced(tmp_path):
    (tmp_path / "package.json").write_text('{"name": "mine"}')
    with pytest.raises(FileExistsError, match="package.json is not a certificate"):
        check(Claim("package", "x > 0"), out=tmp_path)
    assert files(tmp_path) == {"package.json": b'{"name": "mine"}'}


def test_a_damaged_certificate_is_replaced_and_other_files_stay(out, passing, tmp_path):
    write_claims(tmp_path)
    (out / "unchanged.json").write_bytes(passing["unchanged.json"][:80])
    (out / "notes.txt").write_text("mine")
    proofcheck("run", "claims.py", "--only", "unchanged", cwd=tmp_path)
    assert files(out) == passing | {"notes.txt": b"mine"}


def test_a_claim_that_is_no_longer_readable_loses_its_certificate(out, tmp_path):
    write_claims(tmp_path, constant="(")
    assert proofcheck("run", "claims.py", "--only", "unchanged", cwd=tmp_path).returncode == 0
    assert list(certificates(out)) == ["unchanged.json"]
