"""Call R: mice's default imputation, and the data sets of R packages."""

import io
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd


def run_mice(
    rscript: str, stack: np.ndarray, is_categorical: Sequence[bool], draw_count: int
) -> tuple[float, np.ndarray]:
    """Impute each matrix of `stack`, (R, n, p). Return the seconds and the draws, (R, B, n, p)."""
    count, n, p = stack.shape
    with tempfile.TemporaryDirectory() as directory:
        input_path, output_path = Path(directory, "input.f64"), Path(directory, "output.f64")
        stack.mT.tofile(input_path)
        script = Path(__file__).with_suffix(".R")
        arguments = [script, input_path, output_path, n, draw_count, *is_categorical]
        subprocess.run([rscript, *map(str, arguments)], check=True)
        output = np.fromfile(output_path)
    return output[0], output[1:].reshape(count, draw_count, p, n).mT


def load_r_dataset(rscript: str, name: str) -> pd.DataFrame:
    """Read a data set such as "MASS::survey"."""
    program = f"write.csv({name}, row.names = FALSE)"
    text = subprocess.check_output([rscript, "-e", program], text=True)
    return pd.read_csv(io.StringIO(text), keep_default_na=False, na_values="NA")
