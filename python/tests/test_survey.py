import json
import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

import grundy
from grundy import _survey, survey

# Every game of it is proved long before the time is up, so the records do not depend on the load.
FAMILY = {"a": range(2, 8), "b": range(8, 24), "time": 60}


def lines(path):
    return path.read_text().splitlines() if path.exists() else []


@pytest.mark.parametrize("values", [range(3, 8, 2), [3, 5, 7], np.array([3, 5, 7]), "[3, 5, 7]"])
def test_a_parameter_takes_each_value(values):
    records = survey("take 1..k", k=values)
    assert [(it.parameters, it.period, it.status) for it in records] == [
        ({"k": k}, k + 1, "settled") for k in (3, 5, 7)
    ]


def test_a_set_is_one_value():
    assert [it.period for it in survey("take S", S={1, 3, 4})] == [7]
    assert [it.period for it in survey("take S", S=[{1, 3, 4}, {1, 2}])] == [7, 3]


def test_a_failure_stops_nothing_and_a_conjecture_warns():
    assert [it.status for it in survey("take k", k=range(3))] == ["failed", "settled", "settled"]
    with pytest.warns(grundy.ConjectureWarning, match="1 of these"):
        survey("take d for d in divisors(n) if d < n", time=2)


def test_the_file_and_the_csv_are_those_of_the_command(tmp_path):
    path = tmp_path / "results.jsonl"
    assert len(survey("take 1..k", k=range(1, 7), shard="2/3", output=path)) == 2
    command = [sys.executable, "-m", "grundy", "survey", "take 1..k", "-p", "k=1..6", "-o", path, "--format", "csv"]
    csv = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    records = survey("take 1..k", k=range(1, 7), output=path)
    assert (len(lines(path)), records.csv()) == (6, csv)
    assert pickle.loads(pickle.dumps(records)) == records
    with pytest.raises(grundy.InputError, match="another survey"):
        survey("0.7?", output=path)


def test_a_rule_is_escaped_in_a_notebook():
    page = survey("take 1 if 0<n or n>k", k=[1])._repr_html_()
    assert "0&lt;n or n&gt;k" in page and "1 settled" in page


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    on_loopback = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=on_loopback | {"allowed_failures": 1},
        local_directory=tmp_path_factory.mktemp("workers"),
    )
    with cluster, Client(cluster) as client:
        yield client


def test_a_cluster_that_loses_a_worker_gives_the_same_records(client, tmp_path, monkeypatch):
    monkeypatch.setattr(_survey, "TASKS", 20)
    path, victim = tmp_path / "results.jsonl", psutil.Process(min(client.run(os.getpid).values()))
    with ThreadPoolExecutor() as pool:
        work = pool.submit(survey, "take {1, a, b}", **FAMILY, output=path, client=client)
        while len(lines(path)) < 10 and not work.done():
            time.sleep(0.005)
        victim.kill()
        done_at_the_kill = len(lines(path))
        records = work.result()
    assert 10 <= done_at_the_kill < len(records) == len(lines(path))
    assert records == survey("take {1, a, b}", **FAMILY, threads=1)


def test_a_game_that_kills_its_workers_fails_alone(client, monkeypatch):
    def deadly(member, limits):
        return os._exit(1) if json.loads(member)["parameters"] == {"k": "2"} else grundy._native.examine(member, limits)

    # The games that wait beside it die with it, and Dask suspects them too.
    monkeypatch.setattr(_survey, "examine", deadly)
    records = survey("take 1..k", k=range(1, 41), client=client)
    assert [it.status for it in records] == ["failed" if k == 2 else "settled" for k in range(1, 41)]
