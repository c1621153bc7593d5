"""The hidden tests: one folder per assignment, and what they share. `pytest autograder/hidden` runs them."""

from hypothesis import HealthCheck, Phase, settings

# No deadline and no memory of earlier runs: a grade must depend on the work and the seed alone.
settings.register_profile(
    "rlgrade",
    max_examples=50,
    deadline=None,
    database=None,
    derandomize=True,
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
)
settings.load_profile("rlgrade")
