"""Holds one run of a student's training loop to the reference. See ../replay.py for the method."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from rlgrade.testing import Failure, Live, as_numbers, expect_close, seeded_rng, unpack

from ..likelihood import expect_likely, impossible_draw
from ..recording import episodes_played, recorded
from ..replay import Playback, expect_same_table
from ..strategies import tie_width

MAY_CHOOSE_BEFORE_UPDATE = ("train_q_learning", "train_expected_sarsa")


def schedule(*values):
    return Live(f"lambda i: {values[0]}" if len(values) == 1 else f"lambda i: {list(values)}[i % {len(values)}]")


def expect_replay(student, solution, exercise, env, n_episodes, alpha, gamma, epsilon, seed, *, actions=True, looks=2):
    """Q and the returns must be what the reference makes of the same steps, and the actions must be epsilon-greedy.

    `env` is an expression; "{n}" in it stands for the number of episodes.
    """
    played_on = recorded(env.format(n=n_episodes), seed)
    outcome = student[exercise].outcome(played_on, n_episodes, alpha, gamma, epsilon, seeded_rng(seed))
    episodes = episodes_played(outcome.logs[0], played_on, n_episodes)
    got_q, got_returns = unpack(outcome.value, "Q", "episode_returns")
    spaces = played_on.build()
    their_q = as_numbers(got_q, (spaces.observation_space.n, spaces.action_space.n), "Q")

    def play(reference, guess=0, unseen=()):
        playback = Playback(spaces, episodes, guess, unseen)
        return *reference[exercise](playback, n_episodes, alpha, gamma, epsilon.build(), playback), playback.draws

    def replay(reference):
        Q, returns, draws = _fill_in_unseen_draws(partial(play, reference), episodes, their_q)
        if exercise in MAY_CHOOSE_BEFORE_UPDATE:  # the two orders differ only after a step that stays in its state
            draws = [d for d in draws if not d.t or (last := episodes[d.episode][d.t - 1]).s != last.s_next]
        return Q, returns, draws

    Q, returns, draws = replay(solution)
    width = 2 * tie_width(np.abs(Q).max())
    # Treating near ties as ties is allowed, and moves an expectation a little.
    try:
        expect_same_table(got_q, Q, episodes, "Q", tolerance=width if exercise == "train_expected_sarsa" else 0)
    except Failure as failure:
        repeats = [one.a == other.a for steps in episodes for one, other in pairwise(steps)]
        if Q.shape[1] > 1 and len(repeats) > 50 and all(repeats):
            failure.symptom = "one-action-per-episode"
        raise
    expect_close(got_returns, returns, "episode_returns", atol=1e-9)
    if not actions:
        return
    if impossible_draw(draws):
        _, _, draws = replay(_with_near_ties_tied(solution, width))
    if solution is not solution.original:  # in diagnosis
        real = {(draw.episode, draw.t): draw.probabilities for draw in play(solution.original)[2]}
        expect_likely(draws, np.array([real.get((draw.episode, draw.t), draw.probabilities) for draw in draws]))
    if expect_likely(draws) and looks > 1 and n_episodes > 1:
        expect_replay(
            student, solution, exercise, env, 6 * n_episodes, alpha, gamma, epsilon, seed + 1, looks=looks - 1
        )


def _with_near_ties_tied(solution, width):
    def probabilities(q, epsilon):
        return solution.epsilon_greedy_probs(np.where(q > q.max() - width, q.max(), q), epsilon)

    return solution.replacing(epsilon_greedy_probs=probabilities)


def _fill_in_unseen_draws(play, episodes, their_q):
    """SARSA draws an action at truncation that the environment never sees, so it is read back from the student's Q.

    That works when the entry it updates is never used again, which the environments for SARSA see to.
    """
    Q, returns, draws = play()
    before = {i: episodes[draw.episode][draw.t - 1] for i, draw in enumerate(draws) if not draw.taken}
    unseen = {i: step for i, step in before.items() if step.truncated or not step.terminated}
    known = [draw for draw in draws if draw.taken]
    if not unseen:
        return Q, returns, known
    tables = np.array([play(guess, unseen)[0] for guess in range(Q.shape[1])])
    readable = _never_used_again(episodes, Counter((step.s, step.a) for step in unseen.values()))
    if any((s, a) not in readable for s, a in np.argwhere(np.ptp(tables, axis=0) > 0).tolist()):
        pytest.skip("this environment cannot show which unseen actions were drawn")
    for i, step in unseen.items():
        candidates = tables[:, step.s, step.a]
        action = int(np.abs(candidates - their_q[step.s, step.a]).argmin())
        Q[step.s, step.a] = candidates[action]
        if len(candidates) == 1 or np.diff(np.sort(candidates)).min() > 1e-9:  # else several actions would explain it
            known.append(replace(draws[i], action=action))
    return Q, returns, sorted(known, key=lambda draw: (draw.episode, draw.t, draw.taken))


def _never_used_again(episodes, unseen_updates):
    """The entries with one unseen draw, whose state no later step starts from or leads to."""
    readable, used_later = set(), set()
    for step in reversed([step for steps in episodes for step in steps]):
        if unseen_updates[step.s, step.a] == 1 and step.s not in used_later:
            readable.add((step.s, step.a))
        used_later |= {step.s, step.s_next}
    return readable
