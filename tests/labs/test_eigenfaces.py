"""Lab 04: the master's functions reproduce the numbers in its figures and prose."""

from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from PIL import Image

import mdalab
from mdalab.authoring.synthetic import load_exercises, read_lab
from mdalab.explorers.eigenfaces import move_the_threshold, view_eigenfaces
from tests.jupyter import open_notebook, read_explorer_image, run_all_cells
from tests.labs.course import build_namespace, evaluate_exercise
from tests.labs.masters import get_variables_after

LAB = "04_eigenfaces"
PEOPLE = np.repeat(np.arange(40), 5)


@pytest.fixture(scope="module")
def answers():
    return SimpleNamespace(**build_namespace(LAB))


@pytest.fixture(scope="module")
def faces():
    return mdalab.datasets.load_orl()


@pytest.mark.parametrize(
    ("S", "counts"),
    [
        (10, [188, 143, 168]),
        (20, [191, 156, 171]),
        (40, [197, 162, 177]),
        (80, [197, 167, 179]),
        (199, [198, 170, 180]),
    ],
)
def test_recognition_counts(answers, faces, S, counts):
    train, test = faces.split()
    predicted = answers.recognise(train.X, PEOPLE, np.vstack([train.X, test.X]), S)
    by_mean, by_neighbour = (np.reshape(predicted, (2, 2, 200)) == PEOPLE).sum(axis=2)
    assert [*by_mean, by_neighbour[1]] == counts
    assert by_neighbour[0] == 200


def test_explained_variance_and_covariance_size(answers, faces):
    _, Xc = answers.centred_rows(faces.split()[0].images)
    eigenvalues, _ = answers.gram_eigenpairs(Xc)
    explained = np.cumsum(eigenvalues) / eigenvalues.sum()
    assert (np.searchsorted(explained, [0.8, 0.9, 0.95]) + 1).tolist() == [33, 71, 110]
    assert Xc.shape[1] ** 2 * Xc.itemsize == pytest.approx(850e6, rel=0.01)


def evaluate_eigenfaces(body):
    namespace = build_namespace(LAB, eigenfaces=f"def eigenfaces(Xc, S):\n    return {body}")
    return evaluate_exercise(load_exercises(LAB)["eigenfaces"], namespace, seed=1)


@pytest.mark.parametrize(
    "covariance_expression",
    [
        "Xc.T @ Xc",
        "Xc.T.dot(Xc)",
        "np.dot(Xc.T, Xc)",
        "np.cov(Xc, rowvar=False)",
        "(Xc / 2).T @ (Xc / 2)",
        "np.einsum('ij,ik->jk', Xc, Xc)",
        "sum(np.outer(x, x) for x in Xc)",
        "np.cov(np.asarray(Xc, dtype=float).T)",
        "np.array(Xc).T @ np.array(Xc)",
        "np.cov(np.transpose(Xc.tolist()))",
    ],
)
def test_eigenfaces_from_the_covariance_are_diagnosed(covariance_expression):
    assert (
        evaluate_eigenfaces(f"np.linalg.eigh({covariance_expression})[1].T[::-1][:S]").mistake
        == "through_the_covariance"
    )


def test_the_gram_matrix_of_the_transpose_is_the_covariance():
    assert evaluate_eigenfaces("gram_eigenpairs(Xc.T)[1][:S]").mistake == "through_the_covariance"


def test_unrelated_square_matrix_is_not_attributed_to_the_answer():
    source = """
unrelated = np.eye(5)
def eigenfaces(Xc, S):
    from scipy.linalg import svd
    return svd(Xc, full_matrices=False)[2][: eval("S")]
"""
    assert evaluate_exercise(
        load_exercises(LAB)["eigenfaces"], build_namespace(LAB, eigenfaces=source)
    ).passed


def test_only_the_thin_svd_passes():
    assert evaluate_eigenfaces("np.linalg.svd(Xc)[2][:S]").mistake == "through_the_covariance"
    assert evaluate_eigenfaces("np.linalg.svd(Xc, full_matrices=False)[2][:S]").passed


@pytest.mark.parametrize(
    ("line", "distance", "correct_count"),
    [("a - b", 359.2, 4), ("a.astype(np.float32) - b", 4.0, 180)],
)
def test_float_subtraction_repairs_the_nearest_neighbour_search(
    faces, capsys, line, distance, correct_count
):
    source = {cell.id: cell.source for cell in read_lab(LAB, solved=False).cells}
    train, test = faces.split()
    namespace = {"np": np, "train": train, "test": test, "y_train": PEOPLE, "y_test": PEOPLE}
    exec(source["wrap_by_you"].replace("a - b", line), namespace)
    exec(source["wrapped_faces"], namespace)
    assert (
        f"distance: {distance}\nWith your subtract: {correct_count} of 200"
        in capsys.readouterr().out
    )


def test_nearest_mean_and_nearest_neighbour_disagree_as_stated(answers, faces):
    _, Xc = answers.centred_rows(faces.split()[0].images)
    selected_mask = np.isin(PEOPLE, [0, 2, 15])
    T, names = (Xc @ answers.eigenfaces(Xc, 2).T)[selected_mask], np.repeat(["s1", "s3", "s16"], 5)
    means = T.reshape(3, 5, 2).mean(axis=1)
    midpoint = T[10:][answers.distances(means, T[10:])[1].argsort()[:2]].mean(axis=0, keepdims=True)
    assert answers.nearest_name(midpoint, T, names) == "s16"
    assert answers.nearest_name(midpoint, means, names[::5]) == "s3"


def test_eigenface_viewer_captions(answers, faces):
    viewer = view_eigenfaces(faces, answers.eigenfaces, answers.rebuild)
    viewer.controls["S"].value = 199
    assert "<b>0.0</b>" in viewer.caption.value
    viewer.controls["number"].value = 6
    assert "<b>not</b> one of the 200" in viewer.caption.value
    assert "<b>0.0</b>" not in viewer.caption.value
    viewer.controls["single_person"].value = True
    assert "S = 9, the root mean squared error is <b>0.0</b>" in viewer.caption.value
    viewer.controls["single_person"].value = False
    assert viewer.controls["S"].max == 199


def test_overflowing_squared_distances_still_classify_well(answers, faces):
    train, test = faces.split()
    gallery = train.images.reshape(200, -1)
    nearest = [((gallery - x) ** 2).sum(axis=1).argmin() for x in test.images.reshape(200, -1)]
    assert np.sum(PEOPLE[nearest] == PEOPLE) == 186


def test_face_threshold_rejects_only_strangers_and_busy_patterns():
    cell = get_variables_after(LAB, "non_faces_figure")
    known_count, stranger_count = (
        np.sum(cell.distance_from_face_space(X, cell.mean_30, cell.K_30) > cell.face_threshold)
        for X in (cell.X_returning, cell.X_strangers)
    )
    assert known_count == 0 < stranger_count < 10
    is_rejected = cell.example_distances > cell.face_threshold
    assert np.array([*cell.examples])[is_rejected].tolist() == ["noise", "chessboard"]


def test_quiz_claims_about_face_space(answers, faces):
    train, test = faces.split()
    mean, Xc = answers.centred_rows(train.images)
    K = answers.eigenfaces(Xc, 41)
    error_40, error_41 = (answers.distance_from_face_space(test.X, mean, K[:S]) for S in (40, 41))
    assert error_40**2 - error_41**2 == pytest.approx(((test.X - mean) @ K[40]) ** 2, abs=1e-3)
    assert answers.distance_from_face_space(test.X + 1e5 * K[0], mean, K) == pytest.approx(error_41)


@pytest.mark.parametrize(("known_operator", "stranger_operator"), [(">=", "<="), (">", "<")])
def test_wrong_comparison_at_the_threshold_fails(known_operator, stranger_operator):
    source = (
        "def error_rates(known, strangers, threshold):\n"
        f"    return np.mean(known {known_operator} threshold), "
        f"np.mean(strangers {stranger_operator} threshold)"
    )
    namespace = build_namespace(LAB, error_rates=source)
    assert not evaluate_exercise(load_exercises(LAB)["error_rates"], namespace).passed


def test_no_threshold_keeps_both_error_rates_low(answers, faces):
    train, test = faces.split()
    mean, Xc = answers.centred_rows(train.images[:150])
    K = answers.eigenfaces(Xc, 40)
    known, strangers = (
        answers.distances((X - mean) @ K.T, Xc @ K.T).min(axis=1)
        for X in (test.X[:150], faces.X[300:])
    )
    for quantile, rates in [(0.8, (0.32, 0.06)), (0.9, (0.15, 0.59)), (0.95, (0.07, 0.88))]:
        threshold = answers.stranger_threshold(Xc @ K.T, quantile)
        assert answers.error_rates(known, strangers, threshold) == pytest.approx(rates, abs=0.005)
    max_rates = [max(answers.error_rates(known, strangers, t)) for t in [*known, *strangers]]
    assert min(max_rates) == pytest.approx(0.23, abs=0.005)
    assert np.mean(known >= strangers.min()) == pytest.approx(0.6, abs=0.03)
    caption = move_the_threshold(known, strangers, 2020, answers.error_rates).caption.value
    assert "away: <b>32%</b>. Strangers let in: <b>6%</b>" in caption


def test_image_is_identified_by_upload_and_by_path(browser, jupyterlab, faces, tmp_path):
    notebook = read_lab(LAB, solved=False)
    cell_ids = ("setup", "the_faces", "save_and_load", "who_is_it")
    notebook.cells = [cell for cell in notebook.cells if cell.id in cell_ids]
    nbformat.write(notebook, tmp_path / f"{LAB}.ipynb")
    # As a phone would save it: larger, in colour, and rotated with an EXIF orientation tag.
    photo = Image.fromarray(faces.images[68]).resize((368, 448)).convert("RGB")
    orientation = Image.Exif()
    orientation[0x0112] = 6
    photo.rotate(90, expand=True).save(tmp_path / "phone.jpg", exif=orientation)
    photo.resize((2024, 2464)).save(tmp_path / "15MB.png", compress_level=0)
    with (tmp_path / "101MB.png").open("wb") as file:
        file.truncate(101_000_000)
    Image.new("L", (92, 112), 128).save(tmp_path / "wall.png")
    (tmp_path / "notes.png").write_text("not an image", encoding="utf-8")

    with open_notebook(browser, jupyterlab(tmp_path / f"{LAB}.ipynb")) as page:
        run_all_cells(page)
        panel = page.locator(".mdalab-identify")

        def upload_file(name, expected_text):
            with page.expect_file_chooser() as chooser:
                panel.get_by_role("button", name="Upload").click()
            chooser.value.set_files(tmp_path / name)
            panel.get_by_text(f"{name}: {expected_text}").wait_for()

        def enter_path(path, expected_text):
            panel.locator("input[type=text]").fill(path)
            panel.locator("input[type=text]").press("Enter")
            panel.get_by_text(expected_text).wait_for()

        upload_file("phone.jpg", "This is s7")
        first_image = read_explorer_image(panel)
        upload_file("wall.png", "No face")
        assert read_explorer_image(panel, different_from=first_image) != first_image
        upload_file("15MB.png", "This is s7")
        upload_file("101MB.png", "The file is over 100 MB")
        panel.locator("img").wait_for(state="hidden")
        upload_file("15MB.png", "This is s7")
        upload_file("notes.png", "The image is not a readable image")
        panel.locator("img").wait_for(state="hidden")

        enter_path("sample_known.png", "This is s5")
        enter_path(f'"{tmp_path / "sample_stranger.png"}"', "A stranger")
        enter_path("sample_no_face.png", "No face")
        enter_path("<i>absent</i>.png", "<i>absent</i>.png: There is no image file")
        upload_file("notes.png", "The image is not a readable image")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_expanded_squared_distance_passes_when_clipped_at_zero(seed):
    source = (
        "def distances(A, B):\n"
        "    squares = (A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T\n"
        "    return np.sqrt(np.maximum(squares, 0))"
    )
    exercise = load_exercises(LAB).exercises["distances"]
    assert evaluate_exercise(exercise, build_namespace(LAB, distances=source), seed).passed


def test_shifted_copy_is_as_distant_as_another_person(answers, faces):
    train, _ = faces.split()
    shifted = np.pad(train.images, ((0, 0), (0, 0), (20, 0)), mode="edge")[:, :, :92]
    shift_distances = np.linalg.norm(shifted.reshape(200, -1) - train.X, axis=1)
    different_people_mask = PEOPLE[::5, None] != PEOPLE[::5]
    other_distances = answers.distances(train.X[::5], train.X[::5])[different_people_mask]
    assert np.median(shift_distances) == pytest.approx(np.median(other_distances), rel=0.1)
