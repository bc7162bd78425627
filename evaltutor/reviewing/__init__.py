"""`review` and `course_progress`: practice and advice that follow the learner's record."""
