"""What an agent says of its own work: how much of that is kept, and which runs' are shown."""

import hashlib

from mkdocs_okf.learn.history import Run
from mkdocs_okf.learn.state import State

MOST_TRACE = 20_000
"""Characters."""
_WORST, _BEST = 8, 4


def clipped(text: str, most: int) -> str:
    """Both ends stay, since an answer often comes last."""
    return text if len(text) <= most else f"{text[: most // 2]} […] {text[-most // 2 :]}"


def sampled_runs(state: State) -> list[Run]:
    """Of this round's training, worst first. Ties fall differently in each round."""
    sign = state.batch.sign
    runs = sorted(
        state.runs.values(), key=lambda r: (sign * r.score, hashlib.sha256(r.id.encode()).digest())
    )
    return runs[:_WORST] + runs[_WORST:][-_BEST:]


def traced_runs(state: State) -> list[Run]:
    """Those whose traces the maintainer and the proposer are given."""
    return [run for run in sampled_runs(state) if run.trace]


def must_read_traces(state: State) -> bool:
    """Whether one is of a failed task: one that scored worse than another, or than full marks."""
    sign, scores = state.batch.sign, [run.score for run in state.runs.values()]
    full_marks = max(1, *scores) if sign > 0 else min(0, *scores)
    return any(run.score != full_marks for run in traced_runs(state))
