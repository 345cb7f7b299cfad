"""`check`, the course's exercises, and what a teacher needs to add one."""

from mslib.exercises import core_course, further_lessons  # noqa: F401 (they add their exercises)
from mslib.exercises.cases import field_cases, random_board, reveal_cases
from mslib.exercises.checker import check
from mslib.exercises.exercise import add_exercise

__all__ = ["add_exercise", "check", "field_cases", "random_board", "reveal_cases"]
