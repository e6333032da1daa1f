"""CeKE, Kea, Hulth and the hybrid: Naive Bayes over named features."""
