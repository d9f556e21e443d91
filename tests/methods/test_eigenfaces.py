import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageDraw

from mdalab import pca
from mdalab.datasets import load_orl
from mdalab.methods.eigenfaces import load_recogniser, train_recogniser
from mdalab.methods.images import read_image

TRAIN, TEST = load_orl().split()


@pytest.fixture(scope="module")
def model():
    return train_recogniser(TRAIN.images[:150], TRAIN.person[:150])  # ten people are held out


def encode_image(image, image_format, **options):
    file = io.BytesIO()
    image.save(file, image_format, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("S", "expected"),
    [
        (10, [188, 143, 168]),
        (20, [191, 156, 171]),
        (40, [197, 162, 177]),
        (80, [197, 167, 179]),
        (199, [198, 170, 180]),
    ],
)
def test_recognition_table(S, expected):
    mean = train_recogniser(TRAIN.images, TRAIN.person, S)
    neighbour = train_recogniser(TRAIN.images, TRAIN.person, S, rule="neighbour")
    trials = [(mean, TRAIN), (mean, TEST), (neighbour, TEST)]
    assert [
        (rule.predict(faces.images) == faces.person).sum() for rule, faces in trials
    ] == expected


def test_energy_figures():
    fit = pca(TRAIN.X, 1)
    assert [fit.components_for(energy) for energy in (0.8, 0.9, 0.95)] == [33, 71, 110]


def test_most_enrolled_people_are_accepted_and_most_strangers_rejected(model):
    verdicts = np.array([model.identify(image).verdict for image in TEST.images])
    assert np.mean(verdicts[:150] == "known") > 0.7
    assert np.mean(verdicts[150:] == "stranger") > 0.55
    assert "no face" not in verdicts


def test_non_face_images_are_rejected(model):
    noise = np.random.default_rng(0).integers(0, 256, (112, 92))
    blanks = [np.full((50, 50), level) for level in (0, 120, 255)]
    ramps = [np.rot90(np.tile(np.arange(60, 160), (100, 1)), turns) for turns in range(4)]
    for image in [noise, *ramps, *blanks]:
        result = model.identify(image)
        assert (result.verdict, result.person) == ("no face", None)


def draw_screenshot(rng, background, ink):
    """A synthetic window: side panels, a title bar and lines of text."""
    width, height = rng.choice([(640, 400), (300, 550), (400, 400)])
    image = Image.new("L", (width, height), background)
    canvas, margin = ImageDraw.Draw(image), rng.integers(width // 4)
    for box in [(0, 0, margin, height), (width - margin, 0, width, height), (0, 0, width, 30)]:
        canvas.rectangle(box, int(background - rng.integers(min(background, 60))))
    for y in range(50, height, rng.integers(12, 30)):
        text = "def covariance(X): return X.T @ X / (len(X) - 1) " * 2
        canvas.text((margin + 10, y), text[: rng.integers(len(text))], ink)
    return image


@pytest.mark.parametrize(("background", "ink"), [(255, 0), (235, 60), (170, 30), (40, 220)])
def test_screenshots_are_not_faces(model, background, ink):
    rng = np.random.default_rng(background)
    verdicts = {model.identify(draw_screenshot(rng, background, ink)).verdict for _ in range(12)}
    assert verdicts == {"no face"}


def test_flat_drawings_and_a_vignetted_wall_are_not_faces(model):
    y, x = np.mgrid[-1:1:112j, -1:1:92j]
    radius = np.hypot(x, y)
    for image in [
        np.where(radius < 0.8, 170, 50),
        250 - 40 * radius**2,
        240 - 100 * (abs(x) > 0.7),
    ]:
        assert model.identify(image).verdict == "no face"


def test_faces_in_other_lighting_remain_faces(model):
    faces = TEST.images[::8].astype(float)
    for images in (0.5 * faces, faces + 40, faces * np.linspace(0.5, 1.2, 92)):
        assert "no face" not in {model.identify(image.clip(0, 255)).verdict for image in images}


def encode_16_bit_colour_png(samples):
    """Pillow cannot write these."""
    height, width, channel_count = samples.shape
    header = struct.pack(">IIBBBBB", width, height, 16, {3: 2, 4: 6}[channel_count], 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row.astype(">u2").tobytes() for row in samples))
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (b"IHDR" + header, b"IDAT" + pixels, b"IEND")
    )


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_16_bit_file_is_scaled_by_the_depth_of_its_data(bits):
    pixels = TEST.images[7]
    levels = np.rint(pixels / 255 * (2**bits - 1)).astype(np.uint16)
    for source in [
        levels,
        *(encode_image(Image.fromarray(levels), name) for name in ("PNG", "TIFF", "PPM")),
        encode_16_bit_colour_png(np.dstack([levels] * 3)),
        encode_16_bit_colour_png(np.dstack([levels] * 3 + [np.full_like(levels, 65535)])),
    ]:
        assert np.array_equal(read_image(source), pixels)


def test_108_megapixel_jpeg_is_decoded_at_a_fraction_of_its_size():
    content = encode_image(Image.new("L", (12_000, 9_000), 90), "JPEG")
    assert (read_image(content, (112, 92)) == 90).all()


def test_iphone_photograph_is_read(model):
    file = io.BytesIO()
    photograph = Image.fromarray(TEST.images[7]).resize((368, 448)).convert("RGB")
    pillow_heif.from_pillow(photograph).save(file, quality=80)
    assert model.identify(file.getvalue()).person == "s2"
    with pytest.raises(ValueError, match="not a readable image"):
        read_image(file.getvalue()[:1000])


@pytest.mark.parametrize("row", [7, 52, 160])
def test_identification_is_independent_of_the_image_format(model, row, tmp_path):
    pixels = TEST.images[row]
    grey, sixteen_bit = Image.fromarray(pixels), Image.fromarray(pixels.astype(np.uint16) * 257)
    exif = Image.Exif()
    exif[0x0112] = 6  # a phone held upright
    phone = grey.resize((920, 1120)).convert("RGB").transpose(Image.Transpose.ROTATE_90)
    transparent = np.dstack([pixels, np.full_like(pixels, 255)])
    transparent[:3, :3] = (255, 0)
    grey.save(tmp_path / "face.pgm")
    sources = [
        tmp_path / "face.pgm",
        str(tmp_path / "face.pgm"),
        memoryview(encode_image(grey, "PNG")),
        *(encode_image(grey.convert(mode), "PNG") for mode in ("RGB", "RGBA", "P")),
        *(encode_image(grey.convert(mode), "JPEG") for mode in ("L", "CMYK")),
        *(encode_image(sixteen_bit, image_format) for image_format in ("PNG", "PPM", "TIFF")),
        *(encode_image(grey.resize(size), "PNG") for size in ((69, 84), (300, 300))),
        encode_image(Image.fromarray(transparent), "PNG"),
        encode_image(phone, "JPEG", exif=exif),
        pixels / 255,
    ]
    expected = model.identify(pixels)
    for result in map(model.identify, sources):
        assert (result.verdict, result.nearest) == (expected.verdict, expected.nearest)
        assert np.abs(result.image - pixels.astype(float)).mean() < 5


def test_unreadable_or_oversized_image_is_rejected():
    content = encode_image(Image.fromarray(TEST.images[0]), "PNG")
    for data in (b"", b"Dear diary", content[:2000], b"P5\n92 112\n255\nabc"):
        with pytest.raises(ValueError, match="not a readable image"):
            read_image(data)
    for side in (9_000, 12_000, 90_000):
        with pytest.raises(ValueError, match="more than 64,000,000 pixels"):
            read_image(b"P5\n%d %d\n255\n" % (side, side))


def test_a_saved_model_gives_the_same_results(model, tmp_path):
    model.save(tmp_path / "model")
    loaded = load_recogniser(tmp_path / "model")
    assert repr(loaded) == repr(model)
    for image in TEST.images[::20]:
        assert repr(loaded.identify(image)) == repr(model.identify(image))
    assert (loaded.get_images("s2") == TRAIN.images[5:10]).all()


def test_truncated_and_foreign_files_are_rejected(model, tmp_path):
    path = tmp_path / "model.npz"
    model.save(path)
    content = path.read_bytes()
    with np.load(path) as archive:
        arrays = dict(archive)
    for data in (b"", content[:-50], content[:9000] + bytes(99) + content[9099:]):
        path.write_bytes(data)
        with pytest.raises(ValueError, match="truncated or damaged"):
            load_recogniser(path)
    for change, message in [
        ({"format": "weights"}, "another format"),
        ({"version": 2}, "version 2"),
        ({"people": np.array([{}])}, "not a saved"),
        ({"eigenfaces": np.zeros((2, 3, 4))}, "inconsistent"),
    ]:
        np.savez(path, **arrays | change)
        with pytest.raises(ValueError, match=message):
            load_recogniser(path)


@pytest.mark.parametrize("rows", [[0, 5], [0, 1, 5], [0, 5, 10], [0, 1, 5, 6, 10]])
def test_minimal_training_set_identifies_its_images(rows):
    subset = TRAIN[rows]
    small = train_recogniser(subset.images, subset.person, rule="neighbour")
    assert [small.identify(image).person for image in subset.images] == subset.person.tolist()


def test_version_1_file_loads_completely(tmp_path):
    """The fixture and the expected values were written by mdalab 0.1.0."""
    fixture = Path(__file__).parents[1] / "fixtures" / "recogniser_v1.npz"
    loaded = load_recogniser(fixture)
    assert (loaded.rule, loaded.eigenfaces.shape) == ("neighbour", (5, 14, 12))
    assert loaded.stranger_threshold == pytest.approx(222.18050069670096)
    assert loaded.face_threshold == pytest.approx(840.0646434674111)
    for image, verdict, nearest, distance, residual in [
        (TEST.images[1], "known", "s1", 133.69422872003855, 378.06519476377093),
        (TEST.images[25], "stranger", "s4", 331.3768263150504, 551.8671457377236),
    ]:
        actual = loaded.identify(image[::8, ::8])
        assert (actual.verdict, actual.nearest) == (verdict, nearest)
        assert (actual.distance, actual.residual) == pytest.approx((distance, residual))

    loaded.save(tmp_path / "copy.npz")
    with np.load(fixture) as expected, np.load(tmp_path / "copy.npz") as actual:
        np.testing.assert_equal(dict(actual), dict(expected))
