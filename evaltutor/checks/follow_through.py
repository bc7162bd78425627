"""Follow-through marks: one slip is charged once, though later answers call the function that has it."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evaltutor.checks.answer import Answer, dependencies, is_learners_own, local_answer
from evaltutor.checks.exercise import PRACTICE_SEED, READY_MADE, Exercise, Verdict
from evaltutor.checks.time_limit import time_limited
from evaltutor.checks.values import plain

# By exercise's name, a function that takes plain arguments and returns the right value.
RightValues = Mapping[str, Callable[..., Any]]


class Outcome(NamedTuple):
    """A verdict, the global names that the answer uses, and whether any call to it gave a value."""

    verdict: Verdict
    reads: frozenset[str] = frozenset()
    gave_values: bool = False


def outcome_of(exercise: Exercise, answer: Answer, seed: int) -> Outcome:
    gave_values = False

    def watched(call: Callable[..., Any] | None) -> Callable[..., Any] | None:
        def watch(*arguments: Any) -> Any:
            nonlocal gave_values
            assert call is not None
            replies = result if isinstance(result := call(*arguments), list) else [result]
            gave_values = gave_values or any(reply.value is not None for reply in replies)
            return result

        return watch if call else None

    answer = replace(answer, call=watched(answer.call), call_each=watched(answer.call_each))
    return Outcome(exercise.judge(answer, seed), answer.reads, gave_values)


def follow_through(
    exercise: Exercise,
    group: Sequence[Exercise],
    judge: Callable[[Exercise, RightValues], Outcome],
) -> Verdict:
    """The verdict on one exercise of `group`. `judge` runs an answer with some functions put right."""
    first = judge(exercise, {})
    names = [each.name for each in group]
    if first.verdict.status in ("passed", "not_attempted") or exercise.name not in names:
        return first.verdict
    slips = {
        each.name: each.right_values
        for each in group[: names.index(exercise.name)]
        if each.right_values and each.name in first.reads and _is_slip(judge(each, {}), exercise)
    }
    if not slips:
        return first.verdict
    second = judge(exercise, slips).verdict
    to_mend = " and ".join(f"`{name}`" for name in slips)
    if second.status == "passed":
        credit = (
            f"This answer is right in itself, and earns its points. It gives wrong results only "
            f"because it calls your {to_mend}, so that is what to mend."
        )
        return replace(second, message=credit)
    told = second if second.status == "failed" else first.verdict
    advice = f"It also calls your {to_mend}, which you still have to mend."
    return replace(told, message=f"{told.message}\n\n{advice}")


def _is_slip(earlier: Outcome, caller: Exercise) -> bool:
    """Whether an answer was attempted, and returns wrong values without help from its caller."""
    is_wrong = earlier.verdict.status in ("failed", "error")
    by_itself = earlier.gave_values and caller.name not in earlier.reads
    return is_wrong and by_itself and earlier.verdict.mistake != READY_MADE


@contextmanager
def put_right(answer: Any, right_values: RightValues) -> Iterator[None]:
    """For a while, make the learner's functions that an answer calls return right values.

    Their code is swapped, since an alias, a default argument or a module may hold them too.
    """
    with ExitStack() as undo:
        for name, value, _ in dependencies(answer) if right_values else ():
            function = value if inspect.isfunction(value) else inspect.unwrap(value)
            if not (inspect.isfunction(function) and is_learners_own(function)):
                continue
            right_value = right_values.get(name) or right_values.get(function.__name__)
            if right_value and function.__code__.co_name != _forward.__name__:
                swapped = {
                    "__code__": _forward.__code__.replace(
                        co_freevars=function.__code__.co_freevars
                    ),
                    "__kwdefaults__": {"_to": _stand_in(inspect.signature(function), right_value)},
                }
                for attribute, replacement in swapped.items():
                    undo.callback(setattr, function, attribute, getattr(function, attribute))
                    setattr(function, attribute, replacement)
        yield


def _forward(*arguments: Any, _to: Callable[..., Any], **keywords: Any) -> Any:
    return _to(*arguments, **keywords)


def _stand_in(signature: inspect.Signature, right_value: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **keywords: Any) -> Any:
        bound = signature.bind(*arguments, **keywords)
        bound.apply_defaults()
        # A random generator travels as a seed drawn from it.
        seeded = (
            int(each.integers(2**31 - 1)) if isinstance(each, np.random.Generator) else each
            for each in bound.args
        )
        return right_value(*map(plain, seeded))

    return call


def judge_locally(
    exercise: Exercise,
    group: Sequence[Exercise],
    answers: Mapping[str, Any],
    seed: int = PRACTICE_SEED,
    watch: Callable[[Answer], Answer] = lambda answer: answer,
) -> Verdict:
    """The verdict on an answer in this process. `answers` holds all of the group's, by name.

    `watch` may wrap each answer before it is called, to time it or to follow its progress.
    """

    def judge(each: Exercise, right_values: RightValues) -> Outcome:
        answer = watch(local_answer(thing := answers.get(each.name)))
        with put_right(thing, right_values), time_limited(answer, each.time_limit) as limited:
            return outcome_of(each, limited, seed)

    return follow_through(exercise, group, judge)
