"""Each practice question is fair on whatever it draws."""

import json
import math
import re
from functools import cache

import numpy as np
import pytest

from evaltutor.checks import registry
from evaltutor.checks.decide import Choice
from evaltutor.checks.practice_question import title_of
from tests.course import each_lesson, judge

N_SEEDS = 100

each_question = pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, id=f"{lesson.number}-{name}")
        for name, lesson in registry.practice_index().items()
    ],
)


@cache
def versions_of(name):
    questions = registry.practice_of(registry.practice_index()[name])
    first = next(each for each in questions if each.name == name)
    return [first, *(first.for_student(np.random.default_rng(i), None) for i in range(N_SEEDS))]


def right_answer(version):
    is_choice = isinstance(version, Choice)
    return version.by_letter[version.right_letter].text if is_choice else version.value


def texts_of(version):
    if isinstance(version, Choice):
        return [version.question, *(t for o in version.options for t in (o.text, o.explanation))]
    return [version.question, version.explanation, *(each.explanation for each in version.wrong)]


@each_lesson
def test_the_index_finds_exactly_a_lessons_questions(lesson):
    indexed = [name for name, each in registry.practice_index().items() if each is lesson]
    assert indexed == [each.name for each in registry.practice_of(lesson)], (
        "A name is used twice in the course, or a helper's name lacks its leading underscore."
    )
    assert not set(indexed) & set(registry.index())


@each_question
def test_exactly_one_answer_is_right_and_each_wrong_one_is_named(name):
    first, *_ = versions = versions_of(name)
    for version in versions:
        stored = first.with_key(json.loads(json.dumps(version.key())))
        assert version.form == first.form and bool(version.plot) == bool(first.plot)
        assert version.mistake_names and all(map(str.isidentifier, version.mistake_names))
        if isinstance(version, Choice):
            assert len({each.text for each in version.options}) == len(version.options) >= 3
            verdicts = [judge(stored, letter) for letter in version.by_letter]
            assert [each.status for each in verdicts].count("passed") == 1
            assert [each.mistake for each in verdicts] == [o.mistake for o in version.options]
        else:
            assert math.isfinite(version.value)
            assert judge(stored, version.value).status == "passed"
            for wrong in version.wrong:
                assert judge(stored, wrong.value).mistake == wrong.mistake


@each_question
def test_no_one_answer_is_usually_right(name):
    answers = [right_answer(each) for each in versions_of(name)]
    first = versions_of(name)[0]
    if isinstance(first, Choice):
        assert max(map(answers.count, answers)) < 0.75 * len(answers)
    else:
        near = np.abs(np.subtract.outer(answers, answers)) <= first.tolerance
        assert near.mean(axis=1).max() < 0.4


@each_question
def test_a_seed_gives_the_same_question_again(name):
    first, seed_zero, *_ = versions_of(name)
    assert first.for_student(np.random.default_rng(0), None).key() == seed_zero.key()


@each_question
def test_the_text_is_plain(name):
    assert title_of(versions_of(name)[0])
    for text in {text for version in versions_of(name) for text in texts_of(version)}:
        prose = re.sub(r"`[^`]+`|^    .*", "", text, flags=re.M)
        assert text.strip() and not re.search(r"\$|\*\*|\d\.\d{9}", prose), text
        assert not re.search(r"np\.(float|int|str_)", text), text


@each_question
@pytest.mark.filterwarnings("error")
def test_it_has_a_plot_that_renders_or_else_goes_in_a_handout(name):
    first, *others = versions_of(name)
    if first.plot:
        pictures = [each.plot() for each in others[:4]]
        assert len({each.alt for each in pictures}) > 1
        assert pictures[0]._repr_mimebundle_()[0]["image/png"]
        with pytest.raises(LookupError, match="shows a plot"):
            registry.find(name)
    else:
        statement, starter, _ = registry.find(name).notebook_cells(1, solved=False)
        assert first.question.rstrip() in statement.source
        assert starter.source.startswith(f"{name} = None")


@each_lesson
def test_every_lesson_has_at_least_two(lesson):
    assert len(registry.practice_of(lesson)) >= 2
