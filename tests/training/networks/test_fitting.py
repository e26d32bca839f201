import numpy as np
import pytest


@pytest.mark.parametrize("steps", [3, 73])
def test_each_batch_of_each_epoch_is_one_step(train_extra, steps):
    import keras

    from training.networks.fitting import batches, fit

    model, optimizer = keras.Sequential([keras.Input((1,)), keras.layers.Dense(2)]), keras.optimizers.SGD()
    examples = np.zeros((2 * steps - 1, 1), np.float32), np.zeros(2 * steps - 1, np.int64)
    curves = fit(model, optimizer, batches(examples, 2), examples, epochs=2)
    assert (int(optimizer.iterations), len(curves["val_loss"])) == (2 * steps, 2)
