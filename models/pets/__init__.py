"""The parts of !petswap: breeds, masks, coats and the search among them."""
