"""These modules read CiteSeerX's documents and tables, ParsCit, and the KDD/WWW benchmark."""
