"""Exercises that run a whole evaluation on many data sets whose truth is hidden from it."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, ClassVar

import numpy as np

from evaltutor.checks.answer import Answer, Reply, invoke
from evaltutor.checks.exercise import (
    FunctionExercise,
    Mistake,
    NotPassed,
    describe_error,
    require_attempt,
)
from evaltutor.checks.feedback import PRINTING_LEFT_OUT, printed_words
from evaltutor.checks.matching import Behaviour, nearest, numbers_in
from evaltutor.checks.measures import EVIDENCE
from evaltutor.checks.sequential import average, is_clear, looks, note_on_promise
from evaltutor.checks.settings import Bound as Bound
from evaltutor.checks.settings import Finding, Measures, Probe, Trial
from evaltutor.checks.settings import Setting as Setting
from evaltutor.checks.values import show


@dataclass(frozen=True, kw_only=True, eq=False)
class Statistical(FunctionExercise):
    """A whole evaluation, judged by its averages over simulated data sets and by direct `probes`.

    `measure(returned, hidden)` turns one reply into named numbers, such as its error. When all is
    well, `summary` is shown for each setting, quoting the same names as a bound's message, and then
    `closing`. A wrong answer is compared with the `mistakes` and with `references`, which are right
    procedures, by the numbers that `signature(returned, hidden)` takes from each reply. Where a
    real mistake always returns the same value, `constants` pairs that value with what to say.
    """

    settings: Sequence[Setting]
    measure: Callable[[Any, Any], Mapping[str, float]]
    probes: Sequence[Probe] = ()
    references: Sequence[Callable[..., Any]] = ()
    signature: Callable[[Any, Any], Any] = numbers_in
    constants: Sequence[tuple[float, Finding]] = ()
    summary: str = EVIDENCE
    closing: str = ""
    time_limit: float = 200

    def trial(self, seed: int, place: int, number: int) -> Trial:
        """One data set of the setting at `place`. It is drawn when it is first needed."""
        drawn = self._drawn(seed)
        if (place, number) not in drawn:
            rng = np.random.default_rng([seed, zlib.crc32(self.name.encode()), place, number + 1])
            drawn[place, number] = self.settings[place].draw(rng)
        return drawn[place, number]

    @lru_cache(maxsize=12)  # noqa: B019 (exercises live as long as the process)
    def _drawn(self, seed: int) -> dict[tuple[int, int], Trial]:
        return {}

    @lru_cache(maxsize=12)  # noqa: B019
    def _known_behaviours(self, seed: int) -> list[tuple[str | None, Behaviour]]:
        """What each of the mistakes returns, and then each of the references."""
        named: list[tuple[str | None, Callable[..., Any]]] = [
            *((each.name, each.function) for each in self.mistakes),
            *((None, each) for each in self.references),
        ]
        return [
            (name, Simulation(self, partial(invoke, function), seed).behaviour())
            for name, function in named
        ]

    def examine(self, answer: Answer, seed: int) -> str:
        simulation = Simulation(self, self.function_of(answer), seed, answer.on_progress)
        try:
            message = self._conclude(simulation)
        except NotPassed as outcome:
            outcome.message += printed_words(simulation.latest, "the last data set tried")
            raise
        return f"{message}\n\n{PRINTING_LEFT_OUT}" if simulation.latest.printed else message

    def _conclude(self, simulation: "Simulation") -> str:
        lines, broken = [], None
        for place, setting in enumerate(self.settings):
            # Only the later settings can show that an answer never varies.
            if not setting.bounds or (broken and simulation.has_varied):
                continue
            measures = simulation.run(place)
            averages = {name: average(values) for name, values in measures.items()}
            n_trials = len(measures[setting.bounds[0].measure])
            words = {"setting": f"{n_trials:,} {setting.description}", **averages}
            for bound in setting.bounds:
                if not broken and bound.room(averages[bound.measure]) < 0:
                    broken = bound.finding(words)
            if not broken:
                notes = (note_on_promise(each, measures[each.measure]) for each in setting.bounds)
                lines.append(self.summary.format(**words) + "".join(dict.fromkeys(notes)))
        if not simulation.has_varied:
            for value, found in self.constants:
                if simulation.latest.value == value:
                    raise _not_passed(found)
            raise NotPassed(
                f"Your function returned {show(simulation.latest.value, 8)} for every data set, "
                "though their truths differ. The answer has to be worked out from the data.",
                "constant",
            )
        if broken:
            # It is wrong already, so an error on further data only ends the search for the cause.
            probed = None
            with suppress(NotPassed):
                probed = simulation.probe()
            raise self._diagnosis(simulation, broken, probed)
        if probed := simulation.probe():
            raise self._diagnosis(simulation, probed)
        opening = "Your answer held up against the hidden truth."
        return "\n\n".join([opening, *lines, self.closing]).rstrip()

    def _diagnosis(
        self, simulation: "Simulation", found: Finding, probed: Finding | None = None
    ) -> NotPassed:
        """The most exact account there is: a known procedure, a probe's cause, or the bound's."""
        if known := self._match(simulation):
            return NotPassed(f"{found.evidence}\n\n{known.explanation}", known.name)
        if probed and probed.cause:
            return NotPassed(
                f"{found.evidence}\n\n{probed.evidence} {probed.cause}", probed.mistake
            )
        return _not_passed(found)

    def _match(self, simulation: "Simulation") -> Mistake | None:
        if not (self.mistakes and self.references):
            return None
        try:
            behaviour = simulation.behaviour()
        except NotPassed:
            return None
        place = nearest(behaviour, self._known_behaviours(simulation.seed))
        return self.mistakes[place] if place is not None and place < len(self.mistakes) else None


def _not_passed(found: Finding) -> NotPassed:
    causes = found.cause or found.usual_causes
    return NotPassed(f"{found.evidence}\n\n{causes}".rstrip(), found.mistake)


class Simulation:
    """One answer's calls on an exercise's data sets. No data set is given to it twice."""

    def __init__(
        self,
        exercise: Statistical,
        call: Callable[..., Reply],
        seed: int,
        on_progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._exercise, self._call, self._on_progress = exercise, call, on_progress
        self._results: dict[tuple[int, int], tuple[Any, Mapping[str, float]]] = {}
        self.seed, self.latest, self.has_varied = seed, Reply(), False

    def run(self, place: int) -> Measures:
        """Every measure on a setting's data sets, until the verdict is clear."""
        setting = self._exercise.settings[place]
        for n_trials in looks(setting):
            if is_clear(setting, measures := self.measures(place, n_trials)):
                break
        return measures

    def measures(self, place: int, n_trials: int) -> Measures:
        """Every measure on the first data sets of a setting."""
        rows = [self._result(place, number)[1] for number in range(n_trials)]
        return {name: np.array([row[name] for row in rows], float) for name in rows[0]}

    def probe(self) -> Finding | None:
        """What the first probe to find a fault found."""
        for number, probe in enumerate(self._exercise.probes):
            self._on_progress(f"Your function is being tried on {probe.description}.")
            rng = self._exercise.rng(self.seed).spawn(number + 1)[-1]
            if finding := probe.test(partial(self._value, probe.description), rng):
                return finding
        return None

    def behaviour(self) -> Behaviour:
        """The numbers by which answers are compared with each other."""
        behaviour = []
        for place, setting in enumerate(self._exercise.settings):
            if rows := [self._signature(place, n) for n in range(setting.n_compared)]:
                with np.errstate(all="ignore"):
                    behaviour.append(
                        np.mean(rows, axis=0) if setting.compare_average else np.concatenate(rows)
                    )
        return behaviour

    def _signature(self, place: int, number: int) -> np.ndarray:
        hidden = self._exercise.trial(self.seed, place, number).hidden
        numbers = self._exercise.signature(self._result(place, number)[0], hidden)
        return np.asarray(numbers, float).ravel()

    def _result(self, place: int, number: int) -> tuple[Any, Mapping[str, float]]:
        if (place, number) not in self._results:
            trial, earlier = self._exercise.trial(self.seed, place, number), self.latest.value
            description = self._exercise.settings[place].description
            self._on_progress(f"Your function is on number {number + 1:,} of the {description}.")
            value = self._value(f"one of the {description}", *trial.arguments)
            self.has_varied = self.has_varied or (bool(self._results) and value != earlier)
            with np.errstate(all="ignore"):
                self._results[place, number] = value, self._exercise.measure(value, trial.hidden)
        return self._results[place, number]

    def _value(self, where: str, *arguments: Any) -> Any:
        self.latest = Reply()  # a call that is cut short must not inherit another's printing
        self.latest = reply = self._call(*arguments)
        if not self._results:
            require_attempt([reply])
        if reply.error:
            raise NotPassed(f"{describe_error(reply)}\n\nThat was on {where}.", status="error")
        return reply.value


class Repair(Statistical):
    """The starter is a plausible evaluation with a flaw."""

    kind: ClassVar[str] = "repair"


class Estimate(Statistical):
    """The learner writes the evaluation from nothing."""

    kind: ClassVar[str] = "estimate"
