"""What repositories and publishers import: DSpace's batch-edit table, Dublin Core and JATS."""
