"""Moving an estimate towards a target, and the one-step target."""


def step_size(alpha: float) -> float:
    return alpha


def error(target: float, old: float) -> float:
    return target - old


def moved(old: float, size: float, target: float) -> float:
    return old + size * error(target, old)


def discount(gamma: float) -> float:
    return gamma


def bootstrapped(r: float, gamma: float, next_value: float) -> float:
    return r + discount(gamma) * next_value


def td_target(r: float, next_value: float, terminated: bool, gamma: float) -> float:
    return r if terminated else bootstrapped(r, gamma, next_value)
