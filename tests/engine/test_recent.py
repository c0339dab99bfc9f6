import sys
from concurrent.futures import ThreadPoolExecutor

from engine.recent import Recent


def test_the_least_recently_used_is_dropped():
    recent = Recent(2)
    assert [recent.get(key, lambda turn=turn: turn) for turn, key in enumerate("abacab")] == [0, 1, 0, 3, 0, 5]


def test_threads_can_share_one():
    recent, usual = Recent(2), sys.getswitchinterval()

    def ask(thread):
        return all(recent.get((thread, key), lambda key=key: key) == key for key in range(20_000))

    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(ask, range(4)))
    finally:
        sys.setswitchinterval(usual)
