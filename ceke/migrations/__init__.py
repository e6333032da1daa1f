"""The steps that bring an older model file up to date as it is read, one module a format.

A released step is never edited. It imports nothing of ours, so later code cannot change its result.
"""
