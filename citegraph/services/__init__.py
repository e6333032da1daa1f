"""Ask web services for papers and their citations: one module a service, over one polite client."""
