"""One frame of each main real program. `scripts/sweep programs` takes more, and replays longer."""

import pytest

from tests.sweep import fidelity, real_programs


@pytest.mark.parametrize("real", real_programs.MAIN, ids=lambda real: real.name)
def test_a_frame_replays_exactly(real, tmp_path, display):
    verdict = real.judge(real.frames[1], tmp_path, display, repeat=3)
    assert verdict.kind == fidelity.EXACT, verdict.detail
