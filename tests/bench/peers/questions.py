"""What each tool is asked about a capture, in the same order. RenderDoc's side imports this too."""

import random
import statistics
import time
from collections.abc import Callable

Figures = dict[str, float]
STEPS = 15
# Of Vulkan's workload. Its history is asked for, and then a trace of the draw that is last there.
PIXEL = (16, 28)
# RenderDoc's counters are given no longer than this; for 50,000 draws, minutes are not enough.
LONGEST_COUNTING_MS = 30_000


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def browse(draws: int, show: Callable[[int], object]) -> Figures:
    """Steps on from the middle draw, which is being shown, and then jumps about."""
    def each(numbers: list[int]) -> list[float]:
        return [milliseconds(lambda: show(number)) for number in numbers]

    following = list(range(draws // 2 + 1, min(draws // 2 + STEPS, draws) + 1))
    chance = random.Random(1)
    anywhere = [1 + int(chance.random() * draws) for _ in range(STEPS)]
    # The jumps differ in length, so their median would be that of one jump.
    return {"next": statistics.median(each(following)), "random": statistics.mean(each(anywhere))}
