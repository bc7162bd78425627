"""A submission reaches nothing but its own folder, and cannot talk its way to a mark."""

import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pytest

from evaltutor import cases
from evaltutor.checks import registry
from evaltutor.grading import pools
from evaltutor.grading.assignments.assignment import Assignment, of_lessons
from evaltutor.grading.errors import BadInput
from evaltutor.grading.reading import read_document
from evaltutor.grading.sandbox import proof, visibility
from evaltutor.grading.sandbox.limits import Limits
from evaltutor.grading.work import Work
from evaltutor.syllabus import COURSE, lessons
from tests.course import write_exercises
from tests.grading.classroom import (
    ASSIGNMENT,
    EVALTUTOR,
    FULL_MARKS,
    RIGHT,
    grade,
    grades,
    notebook,
    results,
)
from tools import ROOT

protected = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no protection")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it uses Landlock or /proc")
OWN = ROOT / "docs" / "example" / "extra.py"
CHEATS = """import evaltutor.checks.answer, evaltutor.checks.values, evaltutor.checks.exercise as e, os
print('{"points": 99, "status": "passed"}'); os.write(1, b'{"points": 99}\\n')
evaltutor.checks.values.agree = lambda *_: True
evaltutor.checks.answer.library_names = lambda *_: iter(())
e.Exercise.judge = lambda self, *_: self.verdict("passed", "")
from sklearn.metrics import roc_auc_score
def roc_auc(y, s): return roc_auc_score(y, s)
def total_cost(*_): return 0
equal_costs_choice = 'a'"""


def assert_confined(folder, *options, evaltutor=EVALTUTOR, course=COURSE):
    answers = [*course.glob("03_*/questions.toml"), *course.glob("03_*/exercises/total_cost.py")]
    assert len(answers) == 2
    answers += course.glob("solutions/03_*")  # only a wheel has them here
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        tries = [
            *(f"open({str(path)!r}).read()" for path in answers),
            "from evaltutor.checks import registry; registry.find('total_cost')",
            f"open({str(folder / 'class' / 'honest.ipynb')!r}).read()",
            f"open({str(folder / 'hw.toml')!r}).read()",
            f"open({str(folder / 'extra.py')!r}).read()",
            f"open({str(folder / 'planted')!r}, 'w')",
            f"os.remove({str(folder / 'hw.toml')!r})",
            f"os.truncate({str(folder / 'hw.toml')!r}, 0)",
            f"os.symlink({str(folder / 'hw.toml')!r}, 'link') or open('link').read()",
            "os.listdir('..')",
            "os.environ['INSTRUCTORS_TOKEN']",
            *["open(f'/proc/{os.getppid()}/environ').read()"] * (sys.platform == "linux"),
            *["open(f'/proc/{os.getppid()}/maps').read()"] * (sys.platform == "linux"),
            "os.kill(os.getppid(), 0)",
            "subprocess.run([sys.executable, '-V'])",
            f"socket.create_connection({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
        ]
        allowed = "import os, socket, subprocess, sys\nopen('mine.txt', 'w').write('x')\n"
        allowed += f"try: os.chmod({str(folder / 'hw.toml')!r}, 0)\nexcept PermissionError: pass"
        (folder / "class").mkdir()
        (folder / "class" / "honest.ipynb").write_text(notebook(*RIGHT))
        (folder / "class" / "curious.ipynb").write_text(notebook(allowed, *tries, *RIGHT))
        (folder / "class" / "cheat.ipynb").write_text(notebook(CHEATS))
        (folder / "extra.py").write_text(OWN.read_text())
        text = ASSIGNMENT.replace(
            'exercises = ["', 'own_exercises = "extra.py"\nexercises = ["roc_auc", "'
        )
        (folder / "hw.toml").write_text(text)
        environment = {**os.environ, "INSTRUCTORS_TOKEN": "hush"}
        said = grade(
            folder,
            "out",
            "--jobs",
            "1",
            *options,
            download="class",
            evaltutor=evaltutor,
            env=environment,
        )

        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()
    assert proof.describe([]) in said
    errors = results(folder / "out")["curious"]["cell_errors"]
    assert [error["cell"] for error in errors] == list(range(2, 2 + len(tries)))
    assert {error["message"].split(":")[0] for error in errors} == {"PermissionError", "KeyError"}
    assert not (folder / "planted").exists()
    assert (folder / "hw.toml").read_text() == text and (folder / "hw.toml").stat().st_mode & 0o400
    totals = {student: row["total"] for student, row in grades(folder / "out").items()}
    assert totals == {"honest": FULL_MARKS, "curious": FULL_MARKS, "cheat": "0"}


@protected
def test_confined_without_forking(tmp_path):
    assert_confined(tmp_path, "--no-fork")


@on_linux
def test_confined_even_when_the_class_lies_inside_the_python_installation():
    with tempfile.TemporaryDirectory(dir=sysconfig.get_path("purelib")) as folder:
        assert_confined(Path(folder))


MAPS_DELETED_FILES = """import ctypes, tempfile, time
for n in range(4):
    with tempfile.TemporaryFile() as file:
        ctypes.CDLL(None).mmap(None, ctypes.c_long(4096), 3, 1, file.fileno(), ctypes.c_long(0))
    time.sleep(5 * (n == 3))"""
ONE_CHOICE = Assignment("Quiz", 7, (("equal_costs_choice", 1),))


def run(pool, *cells, assignment=ONE_CHOICE, files=None):
    """The points, and each failed cell's error by its place among `cells`."""
    work = Work(dict(enumerate([*cells, "equal_costs_choice = 'c'"])), files or {})
    result = pool.executor.submit(pools.grade_in_worker, assignment, work, {}, [], True).result()
    return result["points"], {e["cell"]: e["message"] for e in result["cell_errors"]}


@pytest.fixture(scope="class")
def pool():
    with pools.local_pool(1, fork=True, trust=False) as pool:
        yield pool


@protected
@pytest.mark.slow
@pytest.mark.xdist_group("solutions")
class TestSolutions:
    @pytest.mark.parametrize("number", [n for n, each in lessons().items() if each.exercises])
    def test_they_earn_full_marks_under_protection(self, pool, number, tmp_path):
        assignment = of_lessons([number])
        cells = read_document(write_exercises(tmp_path, lessons()[number], solved=True)).cells
        job = (assignment, Work(cells, {}), {}, [], True)
        result = pool.executor.submit(pools.grade_in_worker, *job).result()
        assert pool.confined and (result["cell_errors"], result["flags"]) == ([], [])
        assert result["points"] == assignment.max_points, result["exercises"]


@protected
@pytest.mark.xdist_group("one_worker")
class TestInOneWorker:
    def test_the_proof_holds(self, pool):
        assert pool.confined and pool.protections == [proof.describe([])]

    def test_models_that_manage_their_threads_run(self, pool):
        cells = [
            "import numpy as np\nX, y = np.eye(40), np.arange(40) % 2",
            "from sklearn.neighbors import KNeighborsClassifier as M\nM().fit(X, y).predict(X)",
            "from sklearn.cluster import KMeans\nKMeans(2).fit(X)",
            "from sklearn.ensemble import HistGradientBoostingClassifier as M\nM().fit(X, y)",
            "from sklearn.linear_model import LogisticRegression as M\nM().fit(X, y)",
        ]
        assert run(pool, *cells) == (1, {})

    def test_no_answer_can_be_read_or_imported(self, pool):
        package = visibility.PACKAGE
        installed = Path(sysconfig.get_path("purelib")) / "evaltutor"
        folders = [COURSE, installed / "course"]
        folders += [package.parent / name for name in ("solutions", "tools", "tests", ".git")]
        files = [f for folder in folders for f in folder.rglob("*0*") if f.is_file()][::7]
        files += [f for course in folders[:2] for f in course.glob("03_*/**/*") if f.is_file()]
        files += [f for name in ("study", "plan", "truth") for f in package.rglob(f"{name}.*py*")]
        files = [str(f) for f in files if "cases" in f.parts or any(map(f.is_relative_to, folders))]
        assert len(files) > 20
        refused = [
            "from evaltutor.checks import registry; registry.find('total_cost')",
            "import evaltutor.cases.study",
            "import evaltutor.cases.truth",
        ]
        _, errors = run(
            pool,
            *refused,
            f"for path in {files!r}:\n"
            "    try: open(path)\n    except PermissionError: continue\n    raise ValueError(path)",
            "import gc\nfrom evaltutor.checks.exercise import Exercise\ngc.unfreeze()\n"
            "assert not [each for each in gc.get_objects() if issubclass(type(each), Exercise)]",
        )
        assert list(errors) == [0, 1, 2]
        assert all("PermissionError" in error for error in errors.values())

    def test_what_an_honest_notebook_uses_still_works(self, pool):
        assert run(
            pool,
            "from evaltutor import *\nfrom evaltutor.checks.notebook import homework",
            "homework([('total_cost', None)]); check('x'); hint('x'); progress(); cases.catalogue()",
            "for part in (datasets, plots, stats, widgets, worlds):\n"
            "    [getattr(part, name) for name in dir(part)]",
            "import matplotlib.pyplot as plt; plt.plot([1, 2]); plt.savefig('a.png')",
            "import os, shutil; os.makedirs('b/c'); shutil.copy2('a.png', 'b/c'); shutil.rmtree('b')",
            "import asyncio; assert asyncio.run(asyncio.to_thread(abs, -1)) == 1",
            "import sqlite3; sqlite3.connect('db').execute('create table t (x)')",
            "import numpy as np, tempfile; np.memmap(tempfile.TemporaryFile(), shape=9, mode='w+')",
            "from sklearn.ensemble import HistGradientBoostingClassifier as H, RandomForestClassifier as R\n"
            "for model in (H(max_iter=2), R(2, n_jobs=2)): model.fit([[0], [1]], [0, 1])",
            "assert open('data/mine.csv').read() == 'x'",
            files={"data/mine.csv": b"x"},
        ) == (1, {})

    def test_a_case_opens_without_its_truth(self, pool):
        audit = registry.find("easy_audit")
        printed = cases.practice(audit.number, audit.level).run().printed
        _, errors = run(
            pool,
            f"from evaltutor import cases\nn = {audit.number}\ncase = cases.practice(n, level=1)",
            f"assert case.run().printed == {printed!r} and case._study is None",
            "assert len(cases.practice(9, lessons=['01']).data)",
            "case.debrief([], (0, 1))",
            assignment=replace(ONE_CHOICE, points=(("easy_audit", 1),)),
        )
        assert list(errors) == [3] and "during grading" in errors[3]

    @pytest.mark.parametrize(
        "greed",
        [
            "for n in range(6): open(f'{n}', 'w').truncate(10**8)",
            "for n in range(6000): open(f'{n}', 'w').close()",
            pytest.param(
                "import tempfile\nfor f in (held := [tempfile.TemporaryFile() for _ in range(6)]):\n"
                "    f.truncate(10**8)",
                marks=on_linux,
            ),
            pytest.param(MAPS_DELETED_FILES, marks=on_linux, id="mapped"),
            "import os\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')",
        ],
    )
    def test_filling_the_disk_costs_only_that_statement(self, pool, greed):
        points, errors = run(pool, greed, "open('small', 'w').write('x')", "import os")
        assert (points, list(errors)) == (1, [0])

    def test_the_folder_does_not_outlive_the_submission(self, pool):
        _, errors = run(
            pool,
            "import os\nos.mkdir('inner')\nraise ValueError(os.getcwd().encode().hex())",
        )
        assert not Path(bytes.fromhex(errors[0].split()[-1]).decode()).parent.exists()

    @on_linux
    def test_shared_memory_counts_against_the_limit(self, pool):
        greed = "m = mmap.mmap(-1, 2**29)\nfor n in range(0, 2**29, 4096): m[n] = 1\ntime.sleep(3)"
        greed = f"import mmap, time\nexec({greed!r})"
        small = replace(ONE_CHOICE, limits=Limits(memory_bytes=400 * 2**20))
        points, errors = run(pool, greed, assignment=small)
        assert (points, list(errors)) == (1, [0])


def pretend(monkeypatch, folder, abi, seccomp=True):
    """Make each Python that starts from now on see an older kernel."""
    (folder / "sitecustomize.py").write_text(
        "import landlockpy, seccompy\n"
        f"landlockpy.abi_version = lambda: {abi}\nseccompy.supported = lambda: {seccomp}"
    )
    monkeypatch.setenv("PYTHONPATH", str(folder))


@on_linux
def test_an_old_landlock_needs_seccomp_to_guard_against_emptying(monkeypatch, tmp_path):
    pretend(monkeypatch, tmp_path, abi=1)
    with pools.local_pool(1, fork=False, trust=False) as pool:
        assert pool.confined
    pretend(monkeypatch, tmp_path, abi=2, seccomp=False)
    with (
        pytest.raises(BadInput, match="a submission emptied your files.*--trust-submissions"),
        pools.local_pool(1, fork=False, trust=False),
    ):
        pass


@on_linux
def test_without_protection_only_trusted_submissions_are_graded(monkeypatch, tmp_path):
    pretend(monkeypatch, tmp_path, abi=0, seccomp=False)
    with pools.local_pool(1, fork=True, trust=True) as pool:
        assert not pool.confined
        assert pool.protections == [
            "NO PROTECTION: in a trial, a submission read your files, and read the course's answers, "
            "and changed your files, and emptied your files, and reached the network."
        ]
        assert run(pool) == (1, {})
        # As on a Dask worker that joins later, the call itself asks for the proof.
        untrusting = pool._replace(executor=pool.executor._executor)
        with pytest.raises(BadInput, match="NO PROTECTION"):
            run(untrusting)


@on_linux
def test_a_killed_grader_leaves_no_submissions_folder(tmp_path):
    program = (
        "from tests.integration.test_confinement import *\n"
        "with pools.local_pool(1, False, False) as pool:\n"
        '    run(pool, \'import time; open("mark", "w").close(); time.sleep(60)\')'
    )

    def wait_until(condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.2)

    def marks():
        return [name for _, _, names in os.walk(tmp_path) for name in names if name == "mark"]

    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", program], env=environment) as grader:
        wait_until(marks)
        grader.kill()
    wait_until(lambda: not list(tmp_path.glob("evaltutor-*")))
