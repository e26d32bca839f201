"""What the recipe for pets and the reproduction of PetSwap measure with."""
