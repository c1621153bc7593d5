"""Homework 1 in vectorised numpy."""

import gymnasium as gym
import numpy as np


def discounted_return(rewards, gamma):
    return rewards @ gamma ** np.arange(len(rewards))


def returns_to_go(rewards, gamma):
    n = len(rewards)
    if n == 0:
        return np.zeros(0)
    return np.convolve(rewards[::-1].astype(float), gamma ** np.arange(n))[:n][::-1]


def deterministic_policy(actions, n_actions):
    return np.eye(n_actions)[actions]


def sample_action(policy, state, rng):
    return rng.choice(policy.shape[1], p=policy[state])


def random_action(space, rng):
    if isinstance(space, gym.spaces.Discrete):
        return space.start + rng.integers(space.n)
    return rng.uniform(space.low, space.high, size=space.shape).astype(space.dtype)


def rollout(env, act, max_steps):
    states, actions, rewards = [env.reset()[0]], [], []
    for _ in range(max_steps):
        actions.append(act(states[-1]))
        state, reward, terminated, truncated, _ = env.step(actions[-1])
        states.append(state)
        rewards.append(reward)
        if terminated or truncated:
            break
    return np.array(states), np.array(actions), np.array(rewards), np.bool_(terminated)


def trajectory_probability(P, policy, states, actions):
    return np.prod(policy[states[:-1], actions] * P[states[:-1], actions, states[1:]])
