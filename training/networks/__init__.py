"""Everything that imports Keras. Others import these inside functions, since TensorFlow takes seconds to load."""
