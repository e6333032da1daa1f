"""From options to results: settle a plan, load its method, run it in batches, and save."""
