"""Tables, reports, progress and warnings, as a terminal shows them."""
