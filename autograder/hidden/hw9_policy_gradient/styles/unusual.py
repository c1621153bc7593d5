"""A policy class, generators and traces. It draws by multinomial from a child generator, and resets once too often."""

import itertools
from dataclasses import dataclass

import numpy as np


def softmax(preferences):
    """Each probability is one over the sum of exp(the others less its own)."""
    gaps = preferences[..., None, :] - preferences[..., :, None]
    with np.errstate(over="ignore"):
        return 1 / np.exp(gaps).sum(axis=-1)


@dataclass
class Policy:
    theta: np.ndarray

    def at(self, x):
        return softmax(self.theta.dot(x))

    def draw(self, x, rng):
        probabilities = self.at(x)
        return rng.multinomial(1, probabilities / probabilities.sum()).argmax()

    def score(self, x, a):
        """The book's form: the action's own features, less the mean of all actions' features."""
        stacked = np.kron(np.eye(len(self.theta)), x)
        return (stacked[a] - self.at(x) @ stacked).reshape(self.theta.shape)


def softmax_score(theta, x, a):
    return tuple(Policy(theta).score(x, a))


def gaussian_score(mean, log_std, action):
    z = np.subtract(action, mean) / np.exp(log_std)
    return tuple(z * np.exp(-log_std)), tuple((z - 1) * (z + 1))


def reinforce_gradient(theta, X, actions, rewards, baseline, gamma):
    """Forwards: each reward is credited to the sum of the scores before it."""
    policy, trace, gradient, discount = Policy(theta), 0.0, 0.0, 1.0
    for x, a, r, b in zip(X, actions, rewards, baseline, strict=True):
        score = policy.score(x, a)
        trace = trace + score
        gradient = gradient + discount * (r * trace - b * score)
        discount *= gamma
    return gradient


def _steps(env, features, policy, rng):
    observation, _ = env.reset()
    for t in itertools.count():
        x = features(observation)
        a = policy.draw(x, rng)
        observation, r, terminated, truncated, _ = env.step(a)
        yield t, x, a, r, None if terminated else features(observation)
        if terminated or truncated:
            return


def _prepare(env, n_features, rng):
    env.reset()
    return Policy(np.zeros((env.action_space.n, n_features))), np.random.default_rng(rng.integers(2**63))


def train_reinforce(env, features, n_features, n_episodes, alpha, gamma, rng):
    policy, rng = _prepare(env, n_features, rng)
    totals = []
    for _ in range(n_episodes):
        _, X, actions, rewards, _ = zip(*_steps(env, features, policy, rng), strict=True)
        policy.theta += alpha * reinforce_gradient(policy.theta, X, actions, rewards, [0] * len(X), gamma)
        totals.append(np.sum(rewards))
    return [policy.theta, tuple(totals)]


def train_actor_critic(env, features, n_features, n_episodes, alpha_theta, alpha_w, gamma, rng):
    policy, rng = _prepare(env, n_features, rng)
    w, totals = np.zeros(n_features), [0.0] * n_episodes
    for episode in range(n_episodes):
        for t, x, a, r, x_next in _steps(env, features, policy, rng):
            target = r if x_next is None else r + gamma * w.dot(x_next)
            policy.theta += alpha_theta * gamma**t * (target - w.dot(x)) * policy.score(x, a)
            w = w - alpha_w * w.dot(x) * x + alpha_w * target * x
            totals[episode] += r
    return [policy.theta, w, tuple(totals)]


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    """The lambda-return, less the value."""
    returns = np.empty(len(rewards))
    for t in range(len(rewards) - 1, -1, -1):
        worth = 0.0 if terminated[t] else next_values[t]
        if not (terminated[t] or truncated[t] or t == len(rewards) - 1):
            worth = worth + lam * (returns[t + 1] - values[t + 1])
        returns[t] = rewards[t] + gamma * worth
    return tuple(returns - values)


def ppo_objective(log_probs, old_log_probs, advantages, clip):
    """The loss of most libraries, negated."""
    ratio = np.exp(log_probs) / np.exp(old_log_probs)
    losses = np.stack([-advantages * ratio, -advantages * np.clip(ratio, 1 - clip, 1 + clip)])
    return [-losses.max(axis=0).mean(), list(-losses[0] * (losses.argmax(axis=0) == 0) / len(ratio))]
