"""Repeat a run, and stop it one file operation later each time, until it finishes.

    python stop_at_each_step.py JOB FAULT FOLDER

FOLDER/old and FOLDER/new get the two runs whole, and FOLDER/1, FOLDER/2 and so on what the new run
left when it was stopped at that operation. Each run has its folder as the working directory.
"""

import errno
import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

import orthonet
from orthonet.core.folders import Folder, together

OPERATIONS = {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "fsync"}
NOT_REACHED, STOPPED, CRASHED = 0, 3, 4


def report_with_a_model(run):
    names = {"old": ["both.csv", "stale.csv"], "new": ["added.csv", "both.csv"]}[run]
    with together():
        Folder(Path("model"), "model").write({"weights": run})
        Folder(Path(), "report").write(dict.fromkeys(names, run))


def trials(run):
    seed, lists = {"old": (1, 3), "new": (2, 2)}[run]
    items = ["blark", "plim", "wug", "stamb", "tralo", "frop"]
    orthonet.make_trials(items, lists=lists, seed=seed, out=".")


def stop_at(step, fault):
    """Returns a list that gets an entry for each operation."""
    seen = []

    def hook(event, arguments):
        only_reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if event not in OPERATIONS or only_reads:
            return
        seen.append(event)
        if len(seen) == step and fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if len(seen) == step and fault == "interrupt":
            raise KeyboardInterrupt
        # A disk stays full, though what needs no new space can still be done.
        still_full = len(seen) > step and event in ("fsync", "os.mkdir")
        if fault == "full disk" and (len(seen) == step or still_full):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    os.fsync = lambda descriptor: sys.audit("fsync")
    sys.addaudithook(hook)
    return seen


def attempt(job, step, fault):
    seen = stop_at(step, fault)
    try:
        job("new")
    except (KeyboardInterrupt, orthonet.OrthonetError, OSError):
        return STOPPED
    return NOT_REACHED if len(seen) < step else STOPPED


def main(job, fault, root):
    for run in ("old", "new"):
        (root / run).mkdir()
        os.chdir(root / run)
        Folder(Path(), "another part").write({"other.csv": "another part's"})
        Path("mine.csv").write_text("mine")
        job(run)
    for step in itertools.count(1):
        os.chdir(shutil.copytree(root / "old", root / str(step)))
        os.link("mine.csv", root / f"mine-{step}")
        if os.fork() == 0:
            code = CRASHED
            try:
                code = attempt(job, step, fault)
            finally:
                os._exit(code)
        code = os.waitstatus_to_exitcode(os.wait()[1])
        assert code in (NOT_REACHED, STOPPED, -signal.SIGKILL), step
        if code == NOT_REACHED:
            return


JOBS = {"report_with_a_model": report_with_a_model, "trials": trials}

if __name__ == "__main__":
    main(JOBS[sys.argv[1]], sys.argv[2], Path(sys.argv[3]))
