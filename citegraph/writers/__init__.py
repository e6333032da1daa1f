"""Write papers with their keyphrases as records that other programs import."""
