"""Muon (Jordan et al. 2024), which needs fewer passes than SGD or Adam. Keras's own leaves convolutions to Adam."""

import keras
from keras import ops

NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
KERNEL_MOMENTUM = 0.8
KERNEL_STEP = 0.05  # of a kernel's length, at a learning rate of one
OTHER_MOMENTUM = 0.9
OTHER_STEP = 0.15


def _orthogonalised(matrix: keras.KerasTensor) -> keras.KerasTensor:
    first, second, third = NEWTON_SCHULZ
    matrix = matrix / (ops.norm(matrix) + 1e-7)
    for _ in range(4):
        gram = ops.transpose(matrix) @ matrix
        matrix = first * matrix + matrix @ (second * gram + third * gram @ gram)
    return matrix


class Muon(keras.optimizers.Optimizer):  # type: ignore[misc]
    """Orthogonal steps for convolutions, each of which must feed a batch norm, and Nesterov steps for the rest."""

    def build(self, variables: list[keras.Variable]) -> None:
        super().build(variables)
        self.velocities = self.add_optimizer_variables(variables, "velocity")

    def update_step(self, gradient: keras.KerasTensor, variable: keras.Variable, learning_rate: float) -> None:
        is_kernel = len(variable.shape) == 4
        momentum = KERNEL_MOMENTUM if is_kernel else OTHER_MOMENTUM
        velocity = self.velocities[self._get_variable_index(variable)]
        self.assign(velocity, momentum * velocity + gradient)
        direction = gradient + momentum * velocity
        if not is_kernel:
            self.assign_sub(variable, learning_rate * OTHER_STEP * direction)
            return
        filters = variable.shape[-1]
        step = ops.reshape(_orthogonalised(ops.reshape(direction, (-1, filters))), variable.shape)
        # The batch norm ignores a kernel's length, so holding it fixed stands in for weight decay.
        self.assign(
            variable, variable * filters**0.5 / ops.norm(ops.ravel(variable)) - learning_rate * KERNEL_STEP * step
        )
