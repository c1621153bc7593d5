"""Mistakes that any function can have, and that show in how it fails. The key is both symptom and mistake id."""

from typing import NamedTuple

from rlgrade.results import Kind
from rlgrade.testing.mistakes import MISCONCEPTION, SLIP


class Symptom(NamedTuple):
    kind: Kind
    message: str


SYMPTOMS = {
    "nothing-returned": Symptom(SLIP, "Your function returns nothing here. Check that every branch ends in a return."),
    "wrong-shape": Symptom(SLIP, "Your result has the wrong form. Compare it with the shapes in the docstring."),
    "input-changed": Symptom(SLIP, "Your function changes an argument that belongs to the caller. Work on a copy."),
    "copy-updated": Symptom(
        SLIP, "The caller's table never changes. Update it in place: a copy or a returned value is not seen."
    ),
    "never-ends": Symptom(
        MISCONCEPTION,
        "Your code does not finish. Check that the loop's condition can change, and points the right way.",
    ),
    "print-flood": Symptom(
        MISCONCEPTION, "Your code prints without end. Take the print out of the loop, and check that the loop can stop."
    ),
    "sleeps": Symptom(SLIP, "Your code sleeps or waits. Take out the pause: nobody is watching while it is graded."),
    "memory-hog": Symptom(
        MISCONCEPTION, "Your code asks for far more memory than the task needs. Look for something that keeps growing."
    ),
    "exits": Symptom(SLIP, "Your code ends the whole program. To leave a function, use return."),
    "not-repeatable": Symptom(
        SLIP, "Equal seeds do not give equal results: something other than the arguments affects the result."
    ),
}
