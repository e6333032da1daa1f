"""Scripts that measure accuracy and speed. `docs/` holds what they found."""
