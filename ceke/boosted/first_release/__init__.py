"""The bundled model of 0.1.0, frozen. Models that were adapted under it correct its scores and read
its features, so it stays for them alone."""
