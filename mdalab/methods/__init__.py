"""The mathematics, one method a file. No plotting and no Jupyter."""
