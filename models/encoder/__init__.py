"""SigLIP 2, which puts pictures and words into one space."""
