"""Background work. The store holds the queue, and each job runs in a process of its own.

A thread would slow every page, and could not be stopped. The store survives a kill, so a job can.
"""
