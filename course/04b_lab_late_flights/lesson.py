# %% [markdown]
# This is a lab, so there is nothing new to learn. You get a real table and a question from someone who must decide, and you do the whole evaluation yourself. It draws on the baselines of [lesson 01](01_accuracy_trap.ipynb), the costs of [lesson 03](03_threshold_costs.ipynb) and the curves of [lesson 04](04_roc_vs_pr.ipynb).
#
# This page takes about {minutes} minutes, and shows you the situation and the table. The work itself is in the exercise notebook. Allow about an hour for it.

# %%
from evaltutor import datasets, plots

SEED = 0

# %% [markdown]
# ## The situation
#
# A car service meets passengers who fly out of New York, when they land. A late flight keeps a driver waiting, and spoils that driver's next booking. With a warning, the service can put a standby driver on the flight, but a standby driver costs money too.
#
# A model could give the warnings, for a fee. The manager has never heard of an AUC, and wants to know whether to pay. The service is invented, and the flights are real.
#
# ## The table
#
# Each row is a flight of 2013. `dropna` removes those with no arrival delay, most of which were cancelled. We call a flight late if it arrived more than 15 minutes behind time, and `assign` adds that as a column. `head` shows the first rows, here for a few of the columns.

# %%
table = datasets.flights()
flights = table.frame.dropna(subset="arr_delay")
flights = flights.assign(late=(flights["arr_delay"] > 15).astype(int))
print(f"{len(flights):,} flights, of which {flights['late'].mean():.0%} were late")
flights[["month", "hour", "carrier", "dest", "temp", "arr_delay", "late"]].head()

# %% [markdown]
# About a quarter of the flights were late. Before you use a table, read what each column means, and ask when it becomes known.

# %%
table.card

# %% [markdown]
# Is there anything for a model to find? We work out the share of late flights for each scheduled hour.

# %%
hours = range(6, 22)
share_late = [flights[flights["hour"] == hour]["late"].mean() for hour in hours]

plots.lines(
    hours,
    {"late": share_late},
    roles=["positive"],
    title="Evening flights are late more often",
    xlabel="Scheduled hour of departure",
    ylabel="Share of flights that were late",
    ylim=(0, 0.5),
    alt="The share of late flights climbs from about one in ten at six in the morning to about one in three in the evening.",
)

# %% [markdown]
# The share climbs from about one in ten at six in the morning to about one in three in the evening. So there is something to find, but at every hour shown, most flights are on time.
#
# ## How a lab is marked
#
# The exercise gives you most of the days, a model and the manager's costs. You hand in a few numbers and a decision, as one dictionary. `check` then tries the model on the days that were held back, as the future would. Your numbers need only come close, and the exercise says how close. Each entry earns its own share of the points. If an entry is off, `check` says so, and often why.

# %% tags=["claim"]
removed = table.frame[table.frame["arr_delay"].isna()]
assert removed["cancelled"].mean() > 0.5, "most of which were cancelled"
assert 0.23 < flights["late"].mean() < 0.27, "About a quarter of the flights were late."
assert 0.08 < share_late[0] < 0.125, "about one in ten at six in the morning"
assert all(0.3 < share < 0.38 for share in share_late[-4:]), "about one in three in the evening"
assert max(share_late) < 0.5, "most flights are on time"

# %% [markdown]
# ## Sources
#
# - The flights are records of the US Bureau of Transportation Statistics, compiled by Hadley Wickham (CC0).
