"""Learns a large grammar more than once.

Where a seed shows several new things at once, they are learned as one template, and later lessons only patch it. The
tangle costs rules, queries and recall. But the draft's own plainest inputs show one thing each, so a course that starts
again from those comes out simpler, and the oracle's cache answers part of it.
"""

from gi_cli.learners.program.lessons import Course
from gi_cli.learners.program.teacher import Hypothesis, Teacher

LARGE = 20  # templates; a first draft with no more is kept
TANGLED = 30  # and one with more is not even completed
GROWTH = 1.4  # of that bound, from each draft to the next


class Drafts:
    def __init__(self, teacher: Teacher) -> None:
        self._courses = [Course(teacher)]

    def run(self) -> None:
        course, most = self._courses[0], float(TANGLED)
        course.draft(most)
        while course.size > (most if len(self._courses) > 1 else LARGE):
            course, most = Course(course.teacher.afresh(), course.plain_inputs()), most * GROWTH
            self._courses.append(course)
            course.draft(most)
        self._courses = [course]
        course.finish()

    def best(self) -> Hypothesis:
        """If the run was stopped between drafts, the latest of those that accept the most seeds."""
        return max(reversed(self._courses), key=Course.coverage).hypothesis
