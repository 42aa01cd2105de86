"""What a menu needs to know of an algorithm. The worker lists them all, so the window imports only those in use."""

from dataclasses import dataclass

from playground.algorithms.members import can_be_member
from playground.core.algorithm import Algorithm, Task


@dataclass(frozen=True)
class Listed:
    """`member_of` has the tasks of the ensembles and experiments that can take it."""

    id: str
    title: str
    heading: str
    hint: str
    member_of: tuple[Task, ...]

    @staticmethod
    def of(algorithm: Algorithm) -> "Listed":
        tasks = tuple(task for task in Task if can_be_member(algorithm, task))
        return Listed(
            algorithm.id, algorithm.title, algorithm.heading, f"Where it works: {algorithm.works.text}", tasks
        )
