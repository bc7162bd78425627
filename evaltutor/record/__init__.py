"""The learner's record: what they passed and which mistakes they made, kept with their work."""

from evaltutor.record.log import stop_recording

__all__ = ["stop_recording"]
