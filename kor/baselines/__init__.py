"""The unsupervised systems that the two papers compare with, one a file."""
