"""Whether this process is running a file only to collect its answers."""

# When true, `check`, `hint`, `progress`, `review` and the widgets do nothing.
collecting_answers = False
