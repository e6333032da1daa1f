"""Scripts that rebuild every trained file that ships in the package."""
