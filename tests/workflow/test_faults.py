"""Each fault gives a clear error, nothing that looks whole, and a rerun that finishes the work."""

import os
import signal
import socket
import subprocess
import time

import pytest

UNDISTURBED = ["Counted 100000"] * 2


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def kill_and_unlock(project, process):
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    project.run("--unlock")


def test_a_failed_source_blocks_only_its_own_study(project):
    original = project.folder / "mirror/factors.txt"
    moved = original.rename(project.folder / "moved")
    project.run(status=1)
    assert project.findings() == UNDISTURBED[:1]
    page = project.report.read_text()
    assert "This report is incomplete" in page
    assert "source factors_text is not in the mirror" in page

    moved.rename(original)
    assert project.run() == {"download", "factors_count", "factors_section", "report"}
    assert project.findings() == UNDISTURBED
    assert "incomplete" not in project.report.read_text()


def test_a_failure_does_not_pass_off_an_earlier_runs_results(project):
    project.run()
    project.run("donors", "--config", "donors={data: maxentscan}", status=1)
    assert project.findings() == UNDISTURBED  # that run was not to make the whole report
    project.run("--config", "donors={data: maxentscan}", status=1)
    assert project.findings() == UNDISTURBED[:1]
    assert "Not finished: donors." in project.report.read_text()


def test_corrupted_downloads_and_intermediates_are_made_again(project):
    project.run()
    project.write("results/downloads/donors.txt", "AAAA")
    project.write("results/work/factors/count.txt", "7")
    project.run(status=1)
    assert "results/downloads/donors.txt changed after the workflow wrote it" in project.output
    assert "results/work/factors/count.txt changed after the workflow wrote it" in project.output
    assert project.findings() == []
    project.run()
    assert project.findings() == UNDISTURBED


def test_a_kill_during_a_download(project):
    downloads = project.folder / "results/downloads"
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        project.serve_from(f"http://127.0.0.1:{server.getsockname()[1]}")
        process = project.start("--config", "mirror=null")
        with server.accept()[0] as connection:
            connection.sendall(
                b"HTTP/1.1 200 OK\r\nContent-Length: 400000\r\n\r\n" + b"A" * 300_000
            )
            wait_for(lambda: any(file.stat().st_size for file in downloads.glob(".partial-*")))
            kill_and_unlock(project, process)
    assert not list(downloads.glob("[!.]*.txt"))
    project.run()
    assert project.findings() == UNDISTURBED
    assert not list(downloads.glob(".partial-*"))


def test_a_kill_during_the_report(project):
    # The page is written to a hidden file first: a pipe in its place holds the job mid-write.
    project.report.parent.mkdir()
    partial = project.report.with_name(".partial-report.html")
    os.mkfifo(partial)
    process = project.start()
    wait_for((project.folder / "results/logs/report.log").exists)
    kill_and_unlock(project, process)
    assert not project.report.exists()
    partial.unlink()
    assert project.run() == {"report"}
    assert project.findings() == UNDISTURBED


def test_a_full_disk(project):
    results = project.folder / "results"
    results.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=600k", "tmpfs", results]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    try:
        project.run(status=1)
        assert "No space left on device" in project.output
        assert len(list(results.glob("downloads/*.txt"))) == 1
        assert project.findings() == UNDISTURBED[:1]
        subprocess.run(["mount", "-o", "remount,size=10m", results], check=True)
        project.run()
        assert project.findings() == UNDISTURBED
    finally:
        subprocess.run(["umount", results], check=True)
