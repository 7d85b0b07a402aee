"""Whose work runs when. No test here depends on how long anything takes."""

import asyncio
import threading
from contextlib import closing

import pytest

from proxy.pacing import pause_point, working_clock
from proxy.runtime.fair_queue import HEAD_START_SECONDS, SLICE_SECONDS, FairQueue
from proxy.runtime.scheduler import Effort, Scheduler

LARGE = 1_000_000


@pytest.fixture
def scheduler():
    with closing(Scheduler(teams=2)) as made:
        yield made


class Endless:
    """Work that only ends by being stopped."""

    def __init__(self):
        self.steps = 0
        self.began, self.stopped = threading.Event(), threading.Event()

    def __call__(self):
        self.began.set()
        try:
            while True:
                pause_point()
                self.steps += 1
        finally:
            self.stopped.set()


async def begin(scheduler, team, work, size=LARGE):
    task = asyncio.create_task(scheduler.compute(team, work, size, Effort.SCAN))
    await asyncio.sleep(0)
    return task


async def cancel(*tasks):
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)


@pytest.mark.parametrize("team", ["busy", "other"])
async def test_a_small_job_overtakes_endless_ones(scheduler, team):
    heavy = [await begin(scheduler, "busy", Endless()) for _ in range(40)]

    assert await scheduler.compute(team, lambda: "done", 12_000, Effort.SCAN) == "done"

    await cancel(*heavy)


async def test_two_teams_heavy_jobs_both_go_on_but_a_teams_own_wait_in_line(scheduler):
    first, second, other = Endless(), Endless(), Endless()
    tasks = [await begin(scheduler, "a", first), await begin(scheduler, "a", second)]
    tasks.append(await begin(scheduler, "b", other))

    for work in (other, first, other):
        seen = work.steps
        while work.steps == seen:
            await asyncio.sleep(0.005)

    assert not second.began.is_set()
    await cancel(*tasks)


async def test_work_stops_when_its_caller_leaves_and_waiting_work_never_begins(scheduler):
    running, waiting = Endless(), Endless()
    tasks = [await begin(scheduler, "a", running), await begin(scheduler, "a", waiting)]
    assert await asyncio.to_thread(running.began.wait, 30)

    await cancel(*reversed(tasks))

    assert await asyncio.to_thread(running.stopped.wait, 30)
    assert not waiting.began.is_set()


async def test_an_error_reaches_the_caller_and_frees_the_turn(scheduler):
    with pytest.raises(ZeroDivisionError):
        await scheduler.compute("a", lambda: 1 / 0, LARGE, Effort.SCAN)

    assert await scheduler.compute("a", working_clock, LARGE, Effort.SCAN) > 0


def turns(queue, count):
    """Each job is named after its team."""
    taken = []
    for _ in range(count):
        taken.append(queue.first())
        queue.charge(taken[-1][0], SLICE_SECONDS)
    return taken


def test_a_team_gets_no_more_time_by_sending_more_jobs():
    queue = FairQueue()
    for job in ("a1", "a2", "a3", "b1"):
        queue.add(job, job[0], due=int(job[1]))

    assert sorted(turns(queue, 100)) == ["a1"] * 50 + ["b1"] * 50


def test_an_idle_team_gets_a_head_start_but_cannot_save_up():
    queue = FairQueue()
    queue.add("a1", "a", due=0)
    turns(queue, 1000)
    queue.add("b1", "b", due=0)

    ahead = turns(queue, 100).index("a1")

    assert ahead == pytest.approx(HEAD_START_SECONDS / SLICE_SECONDS, abs=1)


def test_an_idle_teams_head_start_does_not_put_its_large_job_before_a_small_one():
    queue = FairQueue()
    queue.add("a1", "a", due=0)
    turns(queue, 1000)
    queue.remove("a1")
    queue.add("b1", "b", due=10, seconds=10)
    queue.add("a2", "a", due=0.04, seconds=0.04)

    assert turns(queue, 2) == ["a2", "a2"]


def test_a_stream_of_small_jobs_cannot_starve_a_large_one():
    queue = FairQueue()
    queue.add("a1", "a", due=10, seconds=10)
    queue.add("b1", "b", due=0)
    turns(queue, 100)

    assert sorted(turns(queue, 100)) == ["a1"] * 50 + ["b1"] * 50
