"""Features, classifiers and model files of the supervised methods."""
