"""Each job meets each of its trials at step 1, 2, ... until a run meets no fault.

Without `--all-faults`, a seeded sample of the pairs is tried, each at one step.
"""

import itertools
import random
import shutil
import signal
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.faults import put_jobs, run_jobs, target_jobs
from tests.faults.trials import (
    SHORT_STALL,
    Broken,
    FullDisk,
    Killed,
    KilledAtInstant,
    Lasting,
    LostOutput,
    Misleading,
    Outage,
    Passing,
    Refused,
    Signalled,
    kinds,
)
from tests.support import proxy
from tests.support.postgres_proxy import SHUTDOWN, STRAND_SERVER
from tests.support.relay import DROP_REPLY, DROP_REQUEST

SEED = 1
SAMPLED_PER_JOB = 2
# A trial spends most of its time in the pauses between attempts.
AT_ONCE = 6

HAS_DOCUMENT = kinds("list", "create", "complete")
HAS_BODY = kinds("get", "list", "create", "complete")
STOPS = [
    Killed(DROP_REQUEST),
    Killed(DROP_REPLY),
    Signalled(number=signal.SIGINT),
    Signalled(number=signal.SIGTERM),
]
S3 = [
    Passing(proxy.INTERNAL_ERROR, needs_role=True),
    Passing(proxy.SLOW_DOWN),
    Passing(proxy.CONFLICT, lambda request: request.conditional),
    Passing(proxy.ERROR_UNDER_200, kinds("list", *proxy.WRITES)),
    Passing(DROP_REQUEST),
    Passing(DROP_REPLY),
    Passing(proxy.CUT_BODY, HAS_BODY),
    Passing(proxy.STALL, environment=SHORT_STALL),
    Passing(proxy.EXPIRED_KEYS, lambda request: request.kind != "assume role", needs_role=True),
    Passing(proxy.OTHER_REGION),
    Lasting(proxy.SLOW_DOWN),
    Lasting(proxy.CONFLICT, lambda request: request.conditional),
    Lasting(proxy.ERROR_UNDER_200, HAS_DOCUMENT),
    Misleading(DROP_REPLY),
    Misleading(proxy.CUT_BODY, HAS_BODY),
    Refused(proxy.ACCESS_DENIED),
    Refused(proxy.EXPIRED_KEYS),
    Outage(DROP_REQUEST),
    *STOPS,
]
AZURE = [Passing(proxy.SLOW_DOWN), Passing(DROP_REQUEST), Passing(DROP_REPLY), Killed(DROP_REPLY)]
POSTGRES = [
    Broken(DROP_REPLY),
    Broken(SHUTDOWN),
    Broken(STRAND_SERVER),
    Outage(DROP_REPLY),
    *STOPS,
]
LOCAL = [FullDisk(), KilledAtInstant(), LostOutput()]

TRIALS = {
    put_jobs.ReplaceInBucket: S3,
    put_jobs.CreateOnlyInBucket: S3,
    put_jobs.RecordsInBucket: S3,
    put_jobs.CreateOnlyInAzure: AZURE,
    put_jobs.ReplaceInFolder: LOCAL,
    put_jobs.RecordsInFolder: LOCAL,
    target_jobs.BatchesInBucket: S3,
    target_jobs.RawNameInBucket: S3,
    target_jobs.BatchesInFolder: LOCAL,
    run_jobs.BucketToPostgres: S3,
    run_jobs.BucketToBucket: S3,
    run_jobs.FirstLoad: POSTGRES,
    run_jobs.UpsertInGroups: POSTGRES,
    run_jobs.Overwrite: POSTGRES,
    run_jobs.FolderToFolder: LOCAL,
    run_jobs.FolderToDuckDb: LOCAL,
}


def is_quick(trial):
    return getattr(trial, "fault", None) is not proxy.STALL


def pytest_generate_tests(metafunc):
    everything = metafunc.config.getoption("all_faults", False)
    rng = random.Random(SEED)
    pairs = [
        (job, trial)
        for job, trials in TRIALS.items()
        for trial in (
            trials if everything else rng.sample(list(filter(is_quick, trials)), SAMPLED_PER_JOB)
        )
    ]
    ids = [f"{job.command} {job.__name__}: {trial}" for job, trial in pairs]
    metafunc.parametrize(("job_type", "trial"), pairs, ids=ids)


def test_step_fails(request, tmp_path, record_property, job_type, trial):
    servers = {name: request.getfixturevalue(name) for name in job_type.servers}

    def make_job():
        return job_type(Path(tempfile.mkdtemp(dir=tmp_path)), **servers)

    def attempt(step):
        job = make_job()
        met_fault = trial.attempt(job, step)
        shutil.rmtree(job.workspace)
        return met_fault

    steps = range(1, trial.count_steps(make_job) + 1)
    if request.config.getoption("all_faults", False):
        with ThreadPoolExecutor(AT_ONCE) as pool:
            points = sum(pool.map(attempt, steps))
        points += sum(1 for _ in itertools.takewhile(attempt, itertools.count(len(steps) + 1)))
    else:
        points = sum(map(attempt, random.Random(request.node.name).sample(steps, bool(steps))))
    record_property("fault points", {job_type.command: points})
