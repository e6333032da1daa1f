"""CiteSeerX's documents and tables, ParsCit's output, and the KDD/WWW benchmark cut from them."""
