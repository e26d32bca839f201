"""Pictures and words in, answers out: the encoder, its tasks and the workers that run them."""
