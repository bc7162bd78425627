# %% [markdown]
# This course is about finding out how good a model really is. In the next {minutes} minutes you will put a model to the test, meet the four choices behind every score, and try the course's tools. You need some Python and numpy, and to have called `fit` and `predict` before. You need no statistics, and the few lines of pandas are explained where they come.
#
# Click on the cell below and press **Shift+Enter** to run it. Keep going in the same way, from top to bottom. All our random numbers come from `SEED`, so each run from the top gives the same results.

# %%
import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

from evaltutor import ask, widgets, worlds

SEED = 0
rng = np.random.default_rng(SEED)

# %% [markdown]
# ## A perfect model
#
# A clinic wants to tell ill patients from well ones with a single blood test. It sends you a table with one row for each of 500 patients, about half of them ill. What the model may look at is called its **features**, `X`. Here there is only one, the reading of the blood test. What it should predict is the **label**, `y`, which is 1 for ill and 0 for well.
#
# You fit a decision tree, a model that cuts the range of readings into stretches and gives each stretch an answer. Then you count how often it is right. numpy counts True as 1 and False as 0, so the mean of such an array is the share that are True.

# %%
world = worlds.TwoBells(prevalence=0.5, separation=1)  # half are ill, and they tend to read higher
patients = world.sample(500, rng)

model = DecisionTreeClassifier().fit(patients.X, patients.y)
is_right = model.predict(patients.X) == patients.y
print(f"right on {is_right.mean():.0%} of the patients")

# %% [markdown]
# It gets every patient right, and the clinic would like to start on Monday.
#
# **Predict.** How often will it be right about the patients who come next? Run the cell below, and click your guess. Nobody marks it. Guessing first is how you find out what you believe.

# %%
guess = ask("Nearly always", "About 85% of the time", "About 60% of the time")

# %%
new_patients = world.sample(100_000, rng)
is_right = model.predict(new_patients.X) == new_patients.y
guess.reveal(f"right on {is_right.mean():.0%} of new patients")

# %% [markdown]
# About 60%, where tossing a coin would get 50%. The tree kept cutting until each of its own patients had the right answer, and we then tested it on those same patients. We measured its memory. What the clinic needs is **generalisation**: doing well on patients that the model has never seen. A model that learns the accidents of its own rows, and so does worse on new ones, is **overfitting**.
#
# The code had no bug, and nothing warned us. We found out because these patients are simulated. They come from a **world**, a small program that makes as many rows as we ask for. `TwoBells` is the simplest: the readings of well people pile up in a bell shape, and those of ill people in a second bell, shifted to the right by `separation`. In a world we can work out the **truth**, which is how a model would do on everyone. Most lessons let an evaluation go wrong in a world, mend it, and then turn to real data.
#
# ## Keep some rows back
#
# A real clinic cannot order 100,000 new patients. So before fitting, we put some of our own rows aside. The rows that the model learns from are the **training set**. Those put aside are the **test set**, and they stand in for the patients to come. `train_test_split` shuffles the rows and divides them, here with 40% for the test set. The tree's `score` method gives the share of right answers.

# %%
X_train, X_test, y_train, y_test = train_test_split(
    patients.X, patients.y, test_size=0.4, random_state=SEED
)
tree = DecisionTreeClassifier(max_depth=None).fit(X_train, y_train)
print(f"training set: {tree.score(X_train, y_train):.0%} right")
print(f"test set:     {tree.score(X_test, y_test):.0%} right")

# %% [markdown]
# The test set gives the warning that we lacked: its result is far below that of the training set. It is also within about ten points of the truth, which for a tree like this is near 60%.
#
# **Your turn.** In the cell above, change `max_depth=None` to `max_depth=1`, which allows the tree a single cut, and run it again. What happens to the gap between the two numbers?
#
# <details><summary>Answer</summary>
#
# It shrinks to less than half its size. With one cut the tree cannot memorise, so its result on the training set is no longer far too good.
#
# </details>
#
# Experts are misled by their own tests too, usually in subtler ways. In 2020 many teams built models to detect COVID-19, or to predict its course, from chest X-rays and CT scans. One review screened 2,212 studies and examined the 62 that passed its checks of relevance and quality. It found that none of their models was fit for use in a clinic, because of flawed methods or biased data.
#
# ## Try a widget
#
# Most lessons have a **widget**, a picture with controls. Run the next cell and you should see two sliders above a chart. Drag one, or click on its handle and use the arrow keys. The picture and the sentence under it should change.
#
# On the left, each mark is a patient that the tree learned from, and the shaded stretches are the readings that it calls ill. On the right is how often it is right.

# %% tags=["claim"]
assert 0.42 < patients.y.mean() < 0.58, "about half of them ill"
assert model.score(patients.X, patients.y) == 1, "It gets every patient right"
assert 0.565 < model.score(new_patients.X, new_patients.y) < 0.635, "About 60%, where"
tested, true = tree.score(X_test, y_test), tree.score(new_patients.X, new_patients.y)
assert tree.score(X_train, y_train) - tested > 0.3, "far below that of the training set"
assert abs(tested - true) < 0.1, "within about ten points of the truth"
assert 0.56 < true < 0.64, "for a tree like this is near 60%"
stump = DecisionTreeClassifier(max_depth=1).fit(X_train, y_train)
assert abs(stump.score(X_train, y_train) - stump.score(X_test, y_test)) < (1 - tested) / 2, (
    "It shrinks to less than half its size."
)

# %%
widgets.first_widget(seed=SEED)

# %% [markdown]
# **Keep 200 patients, and allow the model only one cut. Is it better or worse?**
#
# <details><summary>Answer</summary>
#
# It looks worse on its own patients, and does better on new ones. Choosing by the first bar would have given the clinic the poorer model. Ill and well patients overlap so much here that the truth for the best possible model is only 69%.
#
# </details>
#
# ### If there are no sliders
#
# | What you see | What to do |
# |---|---|
# | A picture that says it is a still | Run the cell. If you cannot, you are reading a preview, such as a web page. Open the course in your browser or in JupyterLab, as its README describes. |
# | `NameError` | An earlier cell has not been run. Choose **Run > Run All Cells**. |
# | `ModuleNotFoundError` | The notebook is using a Python in which the course is not installed. Close Jupyter, and start it as the README describes. |
# | "Loading widget", an error in its place, or sliders that change nothing | Save, reload the page, and choose **Kernel > Restart Kernel and Run All Cells**. If that fails, start Jupyter as the README describes, so that it has the widget extension. |
#
# You can follow the course even if the sliders never appear. Each widget is saved with a still picture, and each question about it has a written answer.
#
# ## Four choices behind every score
#
# Suppose a friend tells you that she passed her driving test. What that says about her driving depends on four things, and a model's result depends on the same four.
#
# Was she tested on the route she had practised all month, or on roads that were new to her? That is the **split**: which rows go into the test set. It is the choice that we first got wrong at the clinic.
#
# Did a clumsy bit of parking count the same as running a red light? That is the **metric**: how mistakes are counted and turned into a number.
#
# How sure did she need to be of a hazard before she braked? Braking at every shadow causes one kind of trouble, and waiting for certainty causes another. That is the **threshold**: how much evidence it takes before the model acts.
#
# And how does she drive at night, or in the rain? Those are **slices**: groups of rows that get a number of their own, because a good average can hide a bad group.
#
# Somebody makes all four choices for every result you read, often by leaving a default alone. Each lesson tells you which of them it is about.
#
# ## Exercises that answer back
#
# Each lesson has a notebook of exercises. You write an answer, and run the `check` cell under it. If the answer is wrong, `check` shows you where, and names the mistake when it is a common one. `hint` gives one more step each time you call it, and `progress()` adds up your points. You can try as often as you like. This lesson has [one short exercise](../exercises/00_start_here.ipynb), for getting used to them.
#
# ## The map
#
# Take the lessons in order, and allow about an hour for each. If you are short of time, keep to the core lessons, which have a star. Terms in bold link to the [glossary](../docs/glossary.md).
#
# {map}

# %% tags=["claim"]
shown = widgets.first_widget(seed=SEED)
own_before, new_before, _ = shown.scene.shares
shown.controls["max_cuts"].value = 1
own_after, new_after, _ = shown.scene.shares
assert own_after < own_before and new_after > new_before, (
    "It looks worse on its own patients, and does better on new ones."
)
assert round(1 - world.true_cost(0.5, 1, 1), 2) == 0.69, "the best possible model is only 69%"

# %% [markdown]
# ## Your progress
#
# The course remembers which exercises you have passed and which mistakes you have made. It keeps that in a file called `progress.jsonl`, in your course folder or your browser, and sends it nowhere. Whenever you come back, run the next cell to see how far you have come and what to do next. It needs none of the cells above.

# %%
from evaltutor import course_progress, review

course_progress()

# %% [markdown]
# An idea stays with you longer if you have to recall it a few days later. `review()` asks a question with new numbers each time, first on your own past mistakes and then on the lessons that you passed longest ago, and explains the answer. `review(lessons=["03"])` keeps to the lessons that you name.
#
# Until you have tried the exercises of a later lesson, it is a short placement test, which ends by naming the lessons to take. If you are new to the subject, you can skip it and begin with lesson 01.

# %%
review()

# %% [markdown]
# ## Sources
#
# - Michael Roberts and others, "Common pitfalls and recommendations for using machine learning to detect and prognosticate for COVID-19 using chest radiographs and CT scans", Nature Machine Intelligence 3, 2021.
