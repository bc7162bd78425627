"""Exercises judged by agreement with an independent oracle on many inputs."""

import inspect
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from evaltutor.checks.answer import Answer, Reply, invoke
from evaltutor.checks.exercise import (
    PRACTICE_SEED,
    FunctionExercise,
    Mistake,
    NotPassed,
    describe_error,
    require_attempt,
)
from evaltutor.checks.feedback import PRINTING_LEFT_OUT, printed_words
from evaltutor.checks.values import agree, as_number, is_finite, plain, show

Arguments = tuple[Any, ...]


def _is_rounded(given: Any, expected: Any, places: int) -> bool:
    """Whether `given` is `expected` to this many decimals. A half may go either way."""
    if isinstance(expected, list):
        return (
            isinstance(given, list)
            and len(given) == len(expected)
            and all(_is_rounded(g, e, places) for g, e in zip(given, expected, strict=True))
        )
    number = as_number(given)
    if number is None or not isinstance(expected, int | float):
        return False
    return agree(number, round(number, places)) and agree(number, expected, 0.500001 / 10**places)


def _like(usual: Any, given: Any) -> Any:
    """A plain argument in the form in which the oracle usually gets it."""
    if isinstance(usual, np.random.Generator):
        return np.random.default_rng(given)
    if not (hasattr(usual, "__array__") and isinstance(given, list)):
        return given
    array, dtype = np.array(given), np.asarray(usual).dtype
    return array.astype(dtype) if array.dtype == bool and dtype.kind in "iuf" else array


class Example(NamedTuple):
    """One input, and what the oracle makes of it."""

    arguments: Arguments
    expected: Reply


@dataclass(frozen=True, kw_only=True, eq=False)
class Implement(FunctionExercise):
    """A function that must agree with an `oracle`, whose parameters are named as in the statement.

    `examples` are chosen inputs, whose lists are passed as arrays; `generate` draws one more.
    Where several answers are right, `measure(returned, *arguments)` gives what they must share,
    such as the cost that a threshold reaches, and `measured` names it. It is handed any plain
    value, and returns None for one that has the wrong form, or a string to say what is amiss.

    Where a right answer is any that keeps some rules, as a split does, `first_fault` takes the place
    of `measure` and names the first rule broken, if any.
    """

    oracle: Callable[..., Any]
    examples: Sequence[Arguments]
    generate: Callable[[np.random.Generator], Arguments]
    n_generated: int = 60
    tolerance: float = 1e-6
    measure: Callable[..., Any] | None = None
    measured: str = ""
    first_fault: Callable[..., str | None] | None = None

    kind: ClassVar[str] = "implement"

    @lru_cache(maxsize=512)  # noqa: B019 (exercises live as long as the process)
    def cases(self, seed: int) -> list[Example]:
        """Smallest first, so that the first failure is the easiest one to work by hand."""
        rng = self.rng(seed)
        inputs = [
            tuple(np.array(item) if isinstance(item, list) else item for item in example)
            for example in self.examples
        ]
        inputs += [self.generate(rng) for _ in range(self.n_generated)]
        inputs.sort(key=lambda arguments: sum(map(np.size, arguments)))
        replies = [invoke(self.oracle, *arguments) for arguments in inputs]
        if broken := next((reply for reply in replies if reply.error), None):
            raise RuntimeError(f"The oracle of {self.name} failed: {broken}")
        return [
            Example(a, self._measured(reply, a)) for a, reply in zip(inputs, replies, strict=True)
        ]

    @property
    def right_values(self) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            usual = max((case.arguments for case in self.cases(PRACTICE_SEED)), key=len)
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                return self.oracle(*map(_like, usual, arguments))

        return call

    def examine(self, answer: Answer, seed: int) -> str:
        call = self.function_of(answer)
        cases = self.cases(seed)
        inputs = [case.arguments for case in cases]
        # The first goes alone, so that a slow answer can be told from one that never returns.
        replies, rest = [call(*inputs[0])], inputs[1:]
        replies += answer.call_each(rest) if answer.call_each else [call(*each) for each in rest]
        try:
            require_attempt(replies)
        except NotPassed as outcome:
            outcome.message += printed_words(replies[0], "the smallest input")
            raise
        given = [self._measured(r, case.arguments) for r, case in zip(replies, cases, strict=True)]
        wrong = [i for i, case in enumerate(cases) if not self._alike(given[i], case.expected)]
        if not wrong:
            aside = f" {PRINTING_LEFT_OUT}" if any(reply.printed for reply in replies) else ""
            return f"Right on all {len(cases)} inputs tried.{aside}"

        known, first = self._diagnose(cases, given, wrong)
        evidence = self._evidence(cases[first], replies[first], given[first])
        if known:
            raise NotPassed(f"{known.explanation}\n\n{evidence}", known.name)
        if replies[first].error:
            message = f"{describe_error(replies[first])}\n\nThe input was:\n\n{evidence}"
            raise NotPassed(message, status="error")
        if self._rounds(cases, given):
            raise NotPassed(
                f"Your function rounds its result. Do not round: return every decimal.\n\n{evidence}",
                "rounds",
            )
        raise NotPassed(
            f"Your function is wrong on {len(wrong)} of the {len(cases)} inputs tried. "
            f"This is the smallest of them.\n\n{evidence}"
        )

    def _measured(self, reply: Reply, arguments: Arguments) -> Reply:
        measure = self.measure or self.first_fault
        if measure is None or reply.error:
            return reply
        return Reply(plain(measure(reply.value, *arguments)))

    def _alike(self, given: Reply, other: Reply) -> bool:
        return given.error == other.error and agree(given.value, other.value, self.tolerance)

    def _rounds(self, cases: list[Example], given: list[Reply]) -> bool:
        # The right replies must fit too, or one stray 0 or 1 would pass for rounding.
        values, expected = [r.value for r in given], [case.expected.value for case in cases]
        varies = any(value != values[0] for value in values)
        return (
            varies
            and self.measure is None
            and any(_is_rounded(values, expected, n) for n in range(5))
        )

    def _diagnose(
        self, cases: list[Example], given: list[Reply], wrong: list[int]
    ) -> tuple[Mistake | None, int]:
        """The known mistake that the answer behaves like, and the first input that shows it."""

        @cache
        def behaviour(known: Mistake, i: int) -> Reply:
            return self._measured(invoke(known.function, *cases[i].arguments), cases[i].arguments)

        def is_defined(known: Mistake, i: int) -> bool:
            reply = behaviour(known, i)
            return not reply.error and is_finite([reply.value, cases[i].expected.value])

        # People who share a mistake still treat undefined cases differently, so the second
        # pass leaves those out.
        for exactly in (True, False):
            for known in self.mistakes:
                if all(
                    self._alike(reply, behaviour(known, i)) or not (exactly or is_defined(known, i))
                    for i, reply in enumerate(given)
                ):
                    telling = [i for i in wrong if is_defined(known, i)]
                    if telling or exactly:
                        return known, (telling or wrong)[0]
        return None, wrong[0]

    def _evidence(self, case: Example, reply: Reply, given: Reply) -> str:
        arguments, expected = case
        names = inspect.signature(self.oracle).parameters
        lines = [f"{n} = {show(plain(a))}" for n, a in zip(names, arguments, strict=False)]
        yours = reply.error or show(reply.value)
        right = invoke(self.oracle, *arguments).value
        if self.first_fault is not None:
            lines.append(f"yours: {yours}" + (f" ({given.value})" if given.value else ""))
            lines.append(f"one right answer: {show(right)}")
        elif not self.measured:
            lines.append(f"yours: {yours}    expected: {show(expected.value)}")
        else:
            if isinstance(given.value, str):
                reached = f" ({given.value})"
            else:
                reached = "" if given.value is None else f" ({self.measured}: {show(given.value)})"
            lines.append(f"yours: {yours}{reached}")
            lines.append(
                f"one right answer: {show(right)} ({self.measured}: {show(expected.value)})"
            )
        evidence = "\n".join(f"    {line}" for line in lines)
        if indexes := [
            f"`{name}` is passed as a Series with the index {argument.index.tolist()}."
            for name, argument in zip(names, arguments, strict=False)
            if type(argument).__name__ == "Series"  # pandas takes seconds to import in a browser
        ]:
            evidence += f"\n\n{' '.join(indexes)}"
        elif reply.error and any(isinstance(argument, np.ndarray) for argument in arguments):
            evidence += "\n\nThe lists shown are passed to your function as numpy arrays."
        return evidence + printed_words(reply, "this input")
