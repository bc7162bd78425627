# %% [markdown]
# In this lab you choose a split, put an error bar on the result, and say whether the evidence is enough to act on. It draws on the confidence intervals of [lesson 05](05_error_bars.ipynb), the cross-validation of [lesson 07](07_cross_validation.ipynb) and the splits of [lesson 09](09_group_leakage.ipynb).
#
# This page takes about {minutes} minutes, and shows you the situation and the table. The work itself is in the exercise notebook. Allow about 45 minutes for it.

# %%
from evaltutor import datasets, plots

SEED = 0

# %% [markdown]
# ## The situation
#
# A company is building a telephone menu that callers answer by voice. Its commands are short words that differ only in their vowel, like "hid", "head" and "had". The manager has set the accuracy that the menu must reach, and has three choices: launch it, drop it, or pay for more recordings.
#
# One number cannot settle that. An estimate just above the requirement may be there by chance, so the manager also needs to know how far off it could be. The company is invented, and the recordings are real.
#
# ## The table
#
# Each row describes a moment of speech by ten numbers, and its label is the vowel that was spoken. Here are the first rows, with three of the ten numbers.

# %%
table = datasets.vowels()
recordings = table.frame
recordings[["speaker", "sound_0", "sound_1", "sound_2", "vowel"]].head()

# %%
table.card

# %% [markdown]
# To get a feel for the numbers, we draw the first of them for two of the vowels.

# %%
plots.histograms(
    {
        f"vowel {vowel}": recordings[recordings["vowel"] == vowel][table.features[0]]
        for vowel in (2, 7)
    },
    roles=["first", "second"],
    title="One feature tells these two vowels apart only partly",
    xlabel="The first of the ten features",
    ylabel="Rows",
    bins=15,
    alt="Histograms of the first feature for two vowels. Vowel 2 tends to have higher values than vowel 7, and the two overlap.",
)

# %% [markdown]
# Vowel 2 tends to have higher values than vowel 7, but the two overlap. The model will use all ten features. It finds the three training rows that are most like a new row, and lets them vote.
#
# The exercise gives you ten of the 15 speakers, and the vowels that the menu needs. `check` tries the model on the other five. As in the first lab, you hand in one dictionary, and each entry earns its own share of the points.

# %% tags=["claim"]
two, seven = (recordings[recordings["vowel"] == v][table.features[0]] for v in (2, 7))
assert two.median() > seven.quantile(0.75), "Vowel 2 tends to have higher values than vowel 7"
assert two.min() < seven.max(), "the two overlap"
assert len(table.features) == 10, "by ten numbers"
assert recordings["speaker"].nunique() == 15, "the 15 speakers"

# %% [markdown]
# ## Sources
#
# - The recordings are by David Deterding, Mahesan Niranjan and Tony Robinson, UCI Machine Learning Repository, doi:10.24432/C58P4S (CC BY 4.0).
