"""Mistakes in the actor's and the critic's updates. Those in the TD error are made in `gae` too."""

from typing import Any

import numpy as np

from rlgrade.testing import MISCONCEPTION, OTHER_ALGORITHM, SLIP, mistake

from ..parts import episodes
from . import parts
from .parts import Actor, Critic, Transition, critics_error, move_critic, train_actor_critic

REINFORCE = ["train_reinforce"]

# The TD error


@mistake("q-sign", MISCONCEPTION, parts.td_error)
def error_negated(target: float, value: float) -> float:
    """Your TD error has the wrong sign. It is the target minus the value of the state just left."""
    return value - target


@mistake("q-old-not-subtracted", MISCONCEPTION, parts.td_error, each=[0, 1])
def value_not_subtracted(target: float, value: float, share_added: int) -> float:
    """Your TD error does not subtract the value of the state just left."""
    return target + share_added * value


@mistake("q-current-state", MISCONCEPTION, parts.next_state_value)
def current_state(critic: Critic, step: Transition) -> float:
    """You bootstrap from the state just left, not from the next one."""
    return critic.w @ step.x


@mistake("q-no-bootstrap", OTHER_ALGORITHM, parts.next_state_value)
def no_bootstrap(critic: Critic, step: Transition) -> float:
    """Your target is the reward alone, on every step. The value of what follows plays no part."""
    return 0.0


@mistake("td-terminal-old-value-lost", SLIP, parts.critics_error)
def terminal_error_is_the_reward(critic: Critic, step: Transition) -> float:
    """On a terminal step you do not subtract w @ x. Only the bootstrap term goes."""
    return step.r if step.terminated else critics_error(critic, step)


@mistake("q-gamma-on-difference", MISCONCEPTION, parts.critics_error)
def gamma_on_the_difference(critic: Critic, step: Transition) -> float:
    """The old value is multiplied by gamma too, as by a bracket round the difference. Only the next value is."""
    return critics_error(critic, step) + (1 - step.gamma) * (critic.w @ step.x)


# The critic


@mistake("ac-critic-next-features", SLIP, parts.critics_direction, each=["as they are", "zero at the end"])
def along_the_next_features(step: Transition, features: str) -> np.ndarray:
    """Your critic moves along the next state's features. It is the value of the state just left that is corrected."""
    return np.zeros(len(step.x)) if step.terminated and features == "zero at the end" else step.x_next


@mistake("ac-full-gradient", MISCONCEPTION, parts.critics_direction)
def target_differentiated(step: Transition) -> np.ndarray:
    """Your critic follows the gradient of the target too. A semi-gradient step moves along x alone."""
    return step.x if step.terminated else step.x - step.gamma * step.x_next


@mistake("ac-critic-no-features", MISCONCEPTION, parts.critics_direction)
def all_weights_alike(step: Transition) -> np.ndarray:
    """You add the same amount to every entry of w. Each moves in proportion to its feature."""
    return np.ones(len(step.x))


@mistake("ac-critic-discounted", MISCONCEPTION, parts.critics_step_size)
def critic_discounted(actor: Actor, critic: Critic) -> float:
    """Your critic's update has the factor gamma^t. Only the actor's does."""
    return critic.alpha * actor.gamma ** (actor.run.t - 1)


@mistake("ac-wrong-step-size", SLIP, parts.critics_step_size)
def critic_with_the_actors_rate(actor: Actor, critic: Critic) -> float:
    """One step size serves both of your updates. The critic has alpha_w, and the actor alpha_theta."""
    return actor.alpha


@critic_with_the_actors_rate.also(parts.train_actor_critic)
def actor_with_the_critics_rate(*args: Any) -> Any:
    env, features, n_features, n_episodes, _alpha_theta, alpha_w, gamma, rng = args
    return train_actor_critic(env, features, n_features, n_episodes, alpha_w, alpha_w, gamma, rng)


@mistake("ac-critic-sign", MISCONCEPTION, parts.move_critic)
def critic_moves_away(critic: Critic, change: np.ndarray) -> None:
    """Your critic moves away from its target. Add alpha_w * delta * x."""
    move_critic(critic, -change)


@mistake("ac-critic-overwritten", MISCONCEPTION, parts.move_critic)
def critics_change_kept(critic: Critic, change: np.ndarray) -> None:
    """You replace w by its change, in place of adding the change to it."""
    critic.w[...] = change


@mistake("ac-critic-reset", MISCONCEPTION, parts.critic_for_episode)
def critic_reset(w: np.ndarray) -> np.ndarray:
    """Your critic starts again from zeros with each episode."""
    return np.zeros(len(w))


# The actor


@mistake("pg-no-gamma-t", MISCONCEPTION, parts.actors_discount)
def no_time_discount(actor: Actor) -> float:
    """The factor gamma^t, the book's I, is missing from the actor's update, or never shrinks."""
    return 1.0


@mistake("pg-gamma-t-off-by-one", SLIP, parts.actors_discount)
def discounted_once_more(actor: Actor) -> float:
    """The actor's update has one factor of gamma too many. The first step of an episode counts in full."""
    return actor.gamma**actor.run.t


@mistake("ac-gamma-t-not-reset", SLIP, parts.actors_discount)
def discount_never_reset(actor: Actor) -> float:
    """Your gamma^t keeps shrinking from one episode to the next. It is 1 again at the start of each."""
    return actor.gamma ** (actor.run.clock - 1)


@mistake("ac-gamma-t-of-the-episode", SLIP, parts.actors_discount)
def discounted_by_episode(actor: Actor) -> float:
    """You raise gamma to the number of the episode. The power is the number of the step within it."""
    return actor.gamma**actor.run.episode


@mistake("pg-gamma-t-not-a-power", MISCONCEPTION, parts.actors_discount, each=["gamma", "gamma after 0"])
def discount_not_compounded(actor: Actor, factor: str) -> float:
    """The factor on the actor's update should be gamma to the power t, and yours does not shrink in that way."""
    return 1.0 if actor.run.t == 1 and factor == "gamma after 0" else actor.gamma


@mistake("ac-delta-recomputed", SLIP, parts.learn_from_step, each=["all of it", "the old value"])
def delta_after_the_critics_update(actor: Actor, critic: Critic, step: Transition, again: str) -> None:
    """Your actor uses a TD error worked out after the critic's update. Work it out once, before either changes."""
    delta, value = parts.critics_error(critic, step), critic.w @ step.x
    parts.move_critic(critic, parts.critics_step_size(actor, critic) * delta * parts.critics_direction(step))
    delta = parts.critics_error(critic, step) if again == "all of it" else delta + value - critic.w @ step.x
    parts.ascend(actor, parts.actors_discount(actor) * delta * parts.actors_score(actor, step))


@mistake("ac-actor-uses-target", MISCONCEPTION, parts.actors_signal)
def target_for_error(critic: Critic, step: Transition, delta: float) -> float:
    """Your actor's score is weighted by the TD target. Use the TD error, which has the state's value subtracted."""
    return delta + critic.w @ step.x


@mistake("ac-actor-ignores-delta", OTHER_ALGORITHM, parts.actors_signal, each=["the reward", "the value", "nothing"])
def no_error_for_the_actor(critic: Critic, step: Transition, delta: float, weight: str) -> float:
    """Your actor's score is not weighted by the TD error, so the critic does not judge the action."""
    return {"the reward": step.r, "the value": critic.w @ step.x, "nothing": 1.0}[weight]


@mistake("ac-chooses-before-update", SLIP, parts.preferences_to_act_on, not_in=REINFORCE)
def chosen_before_the_update(actor: Actor) -> np.ndarray:
    """You draw the next action before the update, as SARSA does. Here it is drawn from the updated policy."""
    notes = actor.run.notes
    theta = notes["theta a step ago"] if actor.run.t else actor.theta
    notes["theta a step ago"] = actor.theta.copy()
    return theta @ actor.features(actor.run.s)


@mistake("eg-stale-values", MISCONCEPTION, parts.preferences_to_act_on, not_in=REINFORCE)
def policy_from_the_episodes_start(actor: Actor) -> np.ndarray:
    """You act on theta as it was at the start of the episode. Act on the current one."""
    if actor.run.t == 0:
        actor.run.notes["first theta"] = actor.theta.copy()
    return actor.run.notes["first theta"] @ actor.features(actor.run.s)


# Waiting for the end of the episode


def _whole_episode(actor: Actor, step: Transition) -> list[Transition]:
    """Its steps once it is over, and until then none."""
    steps = actor.run.notes.setdefault(f"episode {actor.run.episode}", [])
    steps.append(step)
    return steps if episodes.is_over(actor.run) else []


@mistake("ac-updates-at-the-end", MISCONCEPTION, parts.learn_from_step, each=["actor", "both"])
def updates_saved_up(actor: Actor, critic: Critic, step: Transition, saved: str) -> None:
    """You save up updates until the episode ends. Actor and critic both learn after every step."""
    notes, delta = actor.run.notes, parts.critics_error(critic, step)
    notes["for w"] = notes.get("for w", 0.0) + critic.alpha * delta * step.x
    gradient = parts.actors_discount(actor) * delta * parts.actors_score(actor, step)
    notes["for theta"] = notes.get("for theta", 0.0) + gradient
    if saved == "actor" or episodes.is_over(actor.run):
        parts.move_critic(critic, notes.pop("for w"))
    if episodes.is_over(actor.run):
        parts.ascend(actor, notes.pop("for theta"))


@mistake("ac-is-reinforce", OTHER_ALGORITHM, parts.learn_from_step, each=["forwards", "backwards", "all at once"])
def reinforce_with_a_baseline(actor: Actor, critic: Critic, step: Transition, order: str) -> None:
    """You wait for the episode's end and learn from whole returns, which is REINFORCE with a baseline. Actor-critic
    learns at every step, from the TD error."""
    steps = _whole_episode(actor, step)
    returns = parts.returns_of(np.array([each.r for each in steps]), actor.gamma)
    theta, w = (actor.theta.copy(), critic.w.copy()) if order == "all at once" else (actor.theta, critic.w)
    for t in reversed(range(len(steps))) if order == "backwards" else range(len(steps)):
        error = returns[t] - w @ steps[t].x
        parts.move_critic(critic, critic.alpha * error * steps[t].x)
        parts.ascend(actor, actor.gamma**t * error * parts.softmax_score(theta, steps[t].x, steps[t].a))


@mistake("q-skip-last-update", SLIP, episodes.learns_from_step)
def terminal_step_skipped(run: episodes.Run) -> bool:
    """You do not learn from a terminal step. Its reward is often the one that matters most."""
    return not run.terminated
