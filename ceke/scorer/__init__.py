"""The base scorer, which gives every candidate its first log odds from the title and abstract."""
