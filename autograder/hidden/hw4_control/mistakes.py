from ..shared_mistakes import episode_loop_mistakes, epsilon_greedy_mistakes, other_generator
from .mistakes_in_loops import LOOPS, MONTE_CARLO, TRAINERS
from .mistakes_in_steps import DECAY, DISCRETISATION, EXPECTATIONS, PROBABILITIES, TARGETS, UPDATES

MISTAKES = [
    *TARGETS,
    *UPDATES,
    *EXPECTATIONS,
    *epsilon_greedy_mistakes("epsilon_greedy_probs"),
    *PROBABILITIES,
    other_generator(f"epsilon_greedy {TRAINERS}"),
    *DECAY,
    *LOOPS,
    *MONTE_CARLO,
    *episode_loop_mistakes(TRAINERS),
    *DISCRETISATION,
]
