from pathlib import Path

from gui.files.preferences import Preferences


def test_a_recent_name_that_no_file_can_have_is_dropped(own_folder):
    (own_folder / "preferences.ini").write_text("[General]\nrecent=one.fitscope, t\\0wo.fitscope\n")
    assert Preferences().recent == [Path("one.fitscope")]
