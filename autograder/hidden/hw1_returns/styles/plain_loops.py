"""Homework 1 with plain loops and lists."""

import gymnasium as gym
import numpy as np


def discounted_return(rewards, gamma):
    if len(rewards) == 0:
        return 0.0
    return returns_to_go(rewards, gamma)[0]


def returns_to_go(rewards, gamma):
    result = []
    total = 0.0
    for t in range(len(rewards) - 1, -1, -1):
        total = float(rewards[t]) + gamma * total
        result.append(total)
    result.reverse()
    return result


def deterministic_policy(actions, n_actions):
    table = []
    for action in actions:
        row = [0] * n_actions
        row[action] = 1
        table.append(row)
    return table


def sample_action(policy, state, rng):
    u = rng.random()
    total = 0.0
    last_possible = 0
    for action in range(len(policy[state])):
        if policy[state][action] > 0:
            last_possible = action
            total += policy[state][action]
            if u < total:
                return action
    return last_possible


def random_action(space, rng):
    if isinstance(space, gym.spaces.Discrete):
        return int(space.start) + int(rng.integers(int(space.n)))
    lows = space.low.flatten().tolist()
    highs = space.high.flatten().tolist()
    values = []
    for i in range(len(lows)):
        values.append(lows[i] + rng.random() * (highs[i] - lows[i]))
    return np.array(values, dtype=space.dtype).reshape(space.shape)


def rollout(env, act, max_steps):
    state, _ = env.reset()
    states = [state]
    actions = []
    rewards = []
    terminated = False
    truncated = False
    while not terminated and not truncated and len(actions) < max_steps:
        action = act(state)
        state, reward, terminated, truncated, _ = env.step(action)
        states.append(state)
        actions.append(action)
        rewards.append(float(reward))
    print("steps:", len(actions))
    return states, actions, rewards, bool(terminated)


def trajectory_probability(P, policy, states, actions):
    probability = 1.0
    for t in range(len(actions)):
        s = states[t]
        a = actions[t]
        probability = probability * float(policy[s][a])
        probability = probability * float(P[s][a][states[t + 1]])
    return probability


if __name__ == "__main__":
    print(discounted_return([1, 2, 4], 0.5))
