import asyncio
import subprocess
import sys

import pytest

from proxy.attachments.limits import UnreadableError
from proxy.relay.attachments.readings import source_of
from proxy.relay.attachments.workers import Workers
from tests.support import jobs

FILE = source_of(b"mira.holt")


@pytest.fixture
async def workers():
    workers = Workers()
    workers.size = 1
    yield workers
    await workers.close()


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        (jobs.crash, "it is damaged, or"),
        (jobs.fail, r"failed with ValueError\)$"),
        pytest.param(
            jobs.take_memory,
            "more memory",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the limit"),
        ),
    ],
)
async def test_a_job_that_goes_wrong_fails_alone(workers, job, cause):
    failure, other = await asyncio.gather(
        workers.run("a", job, FILE), workers.run("b", jobs.echo, FILE), return_exceptions=True
    )
    with pytest.raises(UnreadableError, match=cause):
        raise failure
    assert other[0] == FILE.data


async def test_a_hang_is_cut_off():
    workers = Workers(job_seconds=0.2)
    with pytest.raises(UnreadableError, match=r"over 0\.2 seconds"):
        await workers.run("a", jobs.hang, FILE)
    await workers.close()


async def test_a_cancelled_job_frees_its_worker(workers):
    await workers.run("a", jobs.echo, FILE)
    hanging, waiting = (asyncio.create_task(workers.run("a", jobs.hang, FILE)) for _ in range(2))
    await asyncio.sleep(0.05)
    waiting.cancel()
    hanging.cancel()
    assert (await workers.run("b", jobs.echo, FILE))[0] == FILE.data


async def test_a_team_with_one_job_does_not_wait_for_anothers_many(workers):
    finished = []

    async def run(team):
        await workers.run(team, jobs.echo, FILE)
        finished.append(team)

    await asyncio.gather(*map(run, "aaaab"))
    assert "".join(finished) == "abaaa"


def test_no_parser_is_loaded_until_a_file_arrives():
    parsers = "PIL", "pypdfium2", "python_calamine", "zxingcpp", "cv2", "onnxruntime"
    check = f"import sys, proxy.server.serving; print([m for m in {parsers} if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"
