"""Mistakes in using an environment or a generator, which show in how a loop fails. The key is the mistake's id."""

from rlgrade.testing.mistakes import MISCONCEPTION, SLIP
from rlgrade.testing.symptoms import Symptom

SYMPTOMS = {
    "other-generator": Symptom(
        SLIP,
        "You draw from a generator other than rng (np.random, random, a space's own or a new one), so rng's seed "
        "does not decide the result. Make every draw with rng.",
    ),
    "shared-state": Symptom(
        SLIP,
        "Two of your objects share something: a list, dict, array or counter in the class body, in a default argument "
        "or in the module. Create it in __init__, so that each object has its own.",
    ),
    "loop-old-api": Symptom(
        SLIP,
        "You use the old gym API. In gymnasium, reset returns (observation, info), "
        "and step returns five things: (observation, reward, terminated, truncated, info).",
    ),
    "no-reset": Symptom(
        MISCONCEPTION, "You step the environment without resetting it. Every episode starts with reset."
    ),
    "steps-when-truncated": Symptom(
        MISCONCEPTION, "Your loop goes on after truncated=True. An episode ends on terminated or truncated."
    ),
    "steps-when-terminated": Symptom(
        MISCONCEPTION,
        "Your loop goes on after terminated=True. An episode ends on terminated or truncated, "
        "and the next one starts with reset.",
    ),
    "array-action": Symptom(SLIP, "You pass an array to step, where it takes a single action."),
    "reseeds": Symptom(
        SLIP, "You pass reset a fixed seed, so the episodes all have the same luck. The environment arrives seeded."
    ),
    "episode-cut-short": Symptom(
        SLIP, "You leave an episode before it is over. Play on until terminated or truncated, however long that takes."
    ),
    "episode-count": Symptom(SLIP, "You do not play the number of episodes asked for. Check the loop's range."),
}
