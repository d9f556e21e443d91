"""The gradebook and autograded/. This is the only package with SQL."""
