"""Model workers on other machines, as Ray actors."""
