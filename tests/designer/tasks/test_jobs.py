"""Jobs and background values, with no window."""

from threading import Event

import pytest

from neurodraft.core import BadInput
from neurodraft.designer.tasks.background import Background
from neurodraft.designer.tasks.jobs import JobKind, Jobs


@pytest.fixture
def popups():
    return []


@pytest.fixture
def jobs(qapp, popups):
    jobs = Jobs(open_popups=lambda: popups)
    yield jobs
    jobs.cancel()
    jobs.finish()


def refuse(_progress):
    raise BadInput("No.")


def test_only_a_commands_result_waits_for_a_dialog(jobs, popups):
    got = []
    popups.append("dialog")
    for kind in JobKind:
        jobs.start("Job", lambda _, kind=kind: kind, got.append, kind=kind)
    jobs.start("Job", lambda _: "own", got.append, key=popups[0])
    jobs.finish()
    assert set(got) == {JobKind.WRITE, JobKind.DISPLAY, "own"}
    popups.clear()
    jobs.finish()
    assert got[3:] == [JobKind.COMMAND]


def test_only_a_write_outlasts_cancelling_everything(jobs):
    got = []
    for kind in JobKind:
        jobs.start("Job", lambda _, kind=kind: kind, got.append, kind=kind)
    assert jobs.shown.kind is JobKind.WRITE
    jobs.cancel()
    jobs.finish()
    assert got == [JobKind.WRITE]


def test_a_job_replaces_the_one_with_its_key_once_that_has_stopped(jobs):
    got, go = [], Event()
    first = jobs.start("First", lambda progress: (go.wait(), progress(0.5)), got.append, key="same")
    jobs.start("Second", lambda _: first.ended, got.append, key="same")
    go.set()
    jobs.finish()
    assert got == [True]


def test_bad_input_is_a_message_and_any_other_error_is_raised(jobs):
    messages = []
    jobs.failed.connect(messages.append)
    jobs.start("Job", refuse, pytest.fail)
    jobs.finish()
    assert messages == ["No."]
    with pytest.raises(ZeroDivisionError):
        jobs.wait("Job", lambda: 1 / 0)
    assert not jobs.busy


def test_a_quick_value_comes_at_once_and_drops_an_older_one(jobs):
    got = []
    value = Background(jobs, got.append)
    value.request(lambda _: "old")
    assert value.busy
    value.request(lambda _: "new", quick=True)
    assert got == ["new"] and not value.busy
    jobs.finish()
    assert got == ["new"]


def test_work_that_may_finish_is_followed_by_the_latest_request_alone(jobs):
    got = []
    value = Background(jobs, got.append)
    for number in range(4):
        value.request(lambda _, number=number: number, let_finish=True)
    jobs.finish()
    assert got == [0, 3]


def test_a_value_works_again_after_everything_was_cancelled(jobs):
    got = []
    value = Background(jobs, got.append)
    for name in ("running", "queued"):
        value.request(lambda _, name=name: name, let_finish=True)
    jobs.cancel()
    value.request(lambda _: "fresh", let_finish=True)
    jobs.finish()
    assert got == ["fresh"]


@pytest.mark.parametrize("quick", [True, False])
def test_a_value_reports_its_failure(jobs, quick):
    messages = []
    value = Background(jobs, pytest.fail, messages.append)
    value.request(refuse, quick)
    jobs.finish()
    assert messages == ["No."] and not value.busy
