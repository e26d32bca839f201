"""Everything that imports Keras. Other modules import these inside functions, since TensorFlow takes seconds to load."""
