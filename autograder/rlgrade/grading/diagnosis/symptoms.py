"""Mistakes that any function can have, and that show in how it fails. The key is both symptom and mistake id."""

GENERAL = {
    "nothing-returned": "Your function returns nothing here. Check that every branch ends in a return.",
    "wrong-shape": "Your result has the wrong shape. Compare it with the shapes in the docstring.",
    "input-changed": "Your function changes an argument that belongs to the caller. Work on a copy.",
    "copy-updated": "The caller's table never changes. Update it in place: a copy or a returned value is not seen.",
    "never-ends": "Your code does not finish. Check that the loop's condition can change, and points the right way.",
    "print-flood": "Your code prints without end. Take the print out of the loop, and check that the loop can stop.",
    "sleeps": "Your code sleeps or waits. Take out the pause: nobody is watching while it is graded.",
    "memory-hog": "Your code asks for far more memory than the task needs. Look for something that grows without end.",
    "exits": "Your code ends the whole program. To leave a function, use return.",
    "not-repeatable": "Equal seeds do not give equal results: something other than the arguments affects the result.",
    "other-generator": "You draw from a generator other than rng (np.random, random or a space's own), "
    "so equal seeds do not give equal results. Make every draw with rng.",
    "loop-old-api": "You use the old gym API. In gymnasium, reset returns (observation, info), "
    "and step returns five things: (observation, reward, terminated, truncated, info).",
    "no-reset": "You step the environment without resetting it. Every episode starts with reset.",
    "steps-when-truncated": "Your loop goes on after truncated=True. An episode ends on terminated or truncated; "
    "`not a or b` negates only a.",
    "steps-when-terminated": "Your loop goes on after terminated=True. An episode ends on terminated or truncated, "
    "and the next one starts with reset.",
    "array-action": "You pass an array to step, where it takes a single action.",
}
