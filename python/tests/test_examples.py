import runpy

import pytest
from support import HERE

import spoke

EXAMPLES = HERE.parent.parent / "examples/python"


def test_scale(cpu, capsys):
    runpy.run_path(EXAMPLES / "scale.py")
    assert capsys.readouterr().out == "[0.  2.5 5.  7.5]\n"


def test_group_sums(capsys):
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(EXAMPLES / "group_sums.py", run_name="__main__")
    assert capsys.readouterr().out.count(" right ") == 2 * spoke.get_num_devices()
