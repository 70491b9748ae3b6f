"""Turns as a tablet shows them: with no robots, and so with no events and no faults."""

from collections.abc import Iterator, Sequence

from robodrive.compiler.plan import Cue, Need, Plan
from robodrive.render.page.frames import Animator, Json, changing_frames

_CUE_S = 0.5


def show_plans(animator: Animator, plans: Sequence[Plan]) -> Json:
    """Moves the animator on to their end. What only puts things back takes no time on a screen."""
    for _ in _steps(animator, [plan for plan in plans if not plan.turn], animator.time_s, []):
        animator.forget_noises()
    start_s = animator.time_s + _CUE_S
    pauses: list[float] = []
    steps = _steps(animator, [plan for plan in plans if plan.turn], start_s, pauses)
    frames = list(changing_frames(animator, steps))
    end_s = animator.time_s + _CUE_S
    return {"frames": frames, "start_s": start_s, "end_s": end_s, "pauses": pauses[1:]}


def _steps(
    animator: Animator, plans: list[Plan], time_s: float, pauses: list[float]
) -> Iterator[None]:
    """Yields after each change. `pauses` gets the times just before cards begin."""
    for plan in plans:
        animator.advance(time_s)
        animator.expect(plan)
        yield
        for task in plan.tasks:
            animator.start(task)
            yield
            if not isinstance(task.job, Cue):
                time_s += task.seconds
            elif task.job.need is not Need.STEP:
                time_s += _CUE_S
            else:
                pauses.append(round(time_s - 0.002, 3))
            animator.advance(time_s)
            animator.finish(task)
            yield
