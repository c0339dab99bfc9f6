import pytest

from engine.tables import propose, read_pasted


@pytest.mark.filterwarnings("error")
def test_whole_numbers_at_both_ends_of_the_range_give_no_warning():
    assert propose(read_pasted("a,kind\n1e308,x\n-1e308,y\n5,x\n")).target == "kind"
