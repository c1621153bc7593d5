import numpy as np
import pytest

from rlgrade.plotting.network import Adam, Network


@pytest.mark.parametrize("sizes", [[3, 2], [3, 5, 4, 2]])
def test_backward_matches_finite_differences(sizes):
    rng = np.random.default_rng(0)
    network = Network(sizes, rng)
    X, output_gradient = rng.normal(size=(6, 3)), rng.normal(size=(6, 2))
    for bias in network.biases:
        bias += rng.normal(size=bias.shape)
    network.forward(X)
    for parameter, gradient in zip(network.parameters, network.backward(output_gradient), strict=True):
        for index in np.ndindex(parameter.shape):
            before = network.forward(X)
            parameter[index] += 1e-7
            slope = np.sum(output_gradient * (network.forward(X) - before)) / 1e-7
            parameter[index] -= 1e-7
            assert gradient[index] == pytest.approx(slope, abs=1e-5)


def test_adam_moves_by_its_step_size_under_a_steady_gradient():
    parameter = np.zeros(2)
    optimiser = Adam([parameter], step_size=0.1)
    for _ in range(3):
        optimiser.descend([np.array([500.0, -0.02])])
    assert parameter == pytest.approx([-0.3, 0.3], rel=1e-5)


def test_it_learns_a_curve_and_a_copy_stays_behind():
    rng = np.random.default_rng(0)
    network, copy = Network([1, 32, 1], rng), Network([1, 32, 1], rng)
    X = np.linspace(-1, 1, 20)[:, None]
    copy.copy_from(network)
    untrained = network.forward(X)
    optimiser = Adam(network.parameters, step_size=0.01)
    for _ in range(300):
        optimiser.descend(network.backward(network.forward(X) - X**2))
    assert network.forward(X) == pytest.approx(X**2, abs=0.05)
    assert np.array_equal(copy.forward(X), untrained)
