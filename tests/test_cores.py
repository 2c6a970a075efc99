import os
import time

import pytest

from radiobook import cores, spread

pytestmark = pytest.mark.skipif(not cores.CAN_FORK, reason="needs fork")


@pytest.fixture(autouse=True)
def reports(monkeypatch):
    heard = []
    monkeypatch.setattr(cores, "allowance", cores.Allowance(3, lambda *done: heard.append(done)))
    monkeypatch.setattr(cores, "WORTH_A_FORK", 1e-12)
    return heard


@pytest.mark.parametrize("count", [0, 1, 2, 3, 4, 11])
def test_results_keep_their_order(count):
    assert spread(lambda n: n * n, range(count)) == [n * n for n in range(count)]


def test_each_core_takes_a_share_and_inner_work_takes_no_more(reports):
    def processes(_):
        return set(spread(lambda _: os.getpid(), range(5)))

    _, *rest = spread(processes, range(10))  # The first is done before the cores are shared.
    assert [len(used) for used in rest] == [1] * 9
    assert len(set.union(*rest)) == 3
    assert {total for _, total in reports} == {10}
    assert reports[-1] == (10, 10)


def test_quick_work_stays_in_this_process(monkeypatch):
    monkeypatch.setattr(cores, "WORTH_A_FORK", 60)
    assert set(spread(lambda _: os.getpid(), range(10))) == {os.getpid()}


def test_an_error_in_a_helper_is_raised_here():
    with pytest.raises(ZeroDivisionError):
        spread(lambda n: 1 / (n - 2), range(7))
    assert cores.allowance.cores == 3


def test_the_share_of_a_killed_helper_is_done_again():
    here = os.getpid()
    assert spread(lambda n: n if os.getpid() == here else os._exit(9), range(7)) == list(range(7))


def test_an_error_here_stops_the_helpers(tmp_path):
    def work(n):
        if n == 1:
            while not (started := list(tmp_path.iterdir())):
                time.sleep(0.01)
            raise ValueError(started[0].name)
        if n > 1:
            (tmp_path / str(os.getpid())).touch()
            time.sleep(600)

    with pytest.raises(ValueError, match=r"\d") as error:
        spread(work, range(4))
    with pytest.raises(ProcessLookupError):
        os.kill(int(str(error.value)), 0)
