"""One name for each idea across a store, and what people have decided about phrases."""
