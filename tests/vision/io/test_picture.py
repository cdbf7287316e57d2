import io
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

from blitzcam.game.errors import PhotoError
from blitzcam.vision.io import limits
from blitzcam.vision.io.colour import conversion_for, from_display_p3
from blitzcam.vision.io.picture import open_picture

SIZE = (320, 192)
P3_COLORANTS = [(0.51512, 0.24120, -0.00105), (0.29198, 0.69225, 0.04189), (0.15710, 0.06657, 0.78407)]
ADOBE_COLORANTS = [(0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457)]


def scene():
    """RGB with a different colour in each quarter, so that any turn, flip or swap of channels shows."""
    rgb = np.empty((SIZE[1], SIZE[0], 3), np.uint8)
    rgb[:96, :160], rgb[:96, 160:] = (200, 70, 60), (70, 170, 90)
    rgb[96:, :160], rgb[96:, 160:] = (60, 80, 190), (220, 200, 90)
    return rgb


def encoded(image, format_name, **options):
    stream = io.BytesIO()
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    if format_name == "HEIC":
        pillow_heif.from_pillow(image).save(stream, quality=90, **options)
    else:
        image.save(stream, format_name, **options)
    return stream.getvalue()


def assert_shows(photo, rgb, levels=3):
    picture = open_picture(photo)
    pixels = picture.at_least(max(picture.size))
    assert picture.size == (rgb.shape[1], rgb.shape[0])
    assert (pixels.dtype, pixels.shape, pixels.flags.c_contiguous) == (np.uint8, rgb.shape, True)
    assert np.abs(pixels[..., ::-1].astype(int) - rgb).mean() < levels


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return tags


def profile_with(colorants):
    """sRGB's profile with other primaries."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, xyz in zip((b"rXYZ", b"gXYZ", b"bXYZ"), colorants, strict=True):
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag, 128) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 65536) for value in xyz))
    return bytes(profile)


def scene_under(profile):
    source, target = ImageCms.createProfile("sRGB"), ImageCms.ImageCmsProfile(io.BytesIO(profile))
    return np.asarray(ImageCms.profileToProfile(Image.fromarray(scene()), source, target))


def noisy_jpeg(**options):
    return encoded(np.random.default_rng(0).integers(0, 255, (192, 320, 3), np.uint8), "JPEG", **options)


@pytest.mark.parametrize(
    ("format_name", "options"),
    [
        *((name, {}) for name in ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIC")),
        ("JPEG", {"progressive": True}),
        ("TIFF", {"compression": "tiff_lzw"}),
        ("MPO", {"save_all": True, "append_images": [Image.new("RGB", (64, 64))]}),
    ],
)
def test_every_format_gives_the_same_picture(format_name, options):
    assert_shows(encoded(scene(), format_name, **options), scene())


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("format_name", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIC", "Pillow"])
def test_exif_orientation_is_applied_once(format_name, orientation):
    stored = Image.open(io.BytesIO(encoded(scene(), "PNG", exif=exif(orientation))))
    upright = np.asarray(ImageOps.exif_transpose(stored))
    photo = stored if format_name == "Pillow" else encoded(scene(), format_name, exif=exif(orientation).tobytes())
    assert_shows(photo, upright)


@pytest.mark.filterwarnings("ignore:.*EXIF")
@pytest.mark.parametrize("tags", [exif(0).tobytes(), exif(77).tobytes(), b"Exif\0\0nonsense"])
def test_a_nonsensical_orientation_is_ignored(tags):
    assert_shows(encoded(scene(), "JPEG", exif=tags), scene())


@pytest.mark.parametrize("extension", [".png", ".tiff"])
def test_sixteen_bits_are_not_clipped(extension):
    deep = scene()[..., ::-1].astype(np.uint16) * 257
    assert_shows(cv2.imencode(extension, deep)[1].tobytes(), scene())
    assert_shows(cv2.imencode(extension, deep[..., 0])[1].tobytes(), scene()[..., [2, 2, 2]])


@pytest.mark.parametrize("mode", ["RGBA", "P", "array"])
def test_clear_parts_are_white(mode):
    rgba = np.dstack([scene(), np.full(scene().shape[:2], 255, np.uint8)])
    rgba[:50] = 0
    expected = scene()
    expected[:50] = 255
    image = Image.fromarray(rgba)
    photo = rgba[..., [2, 1, 0, 3]] if mode == "array" else encoded(image.quantize() if mode == "P" else image, "PNG")
    assert_shows(photo, expected)


@pytest.mark.parametrize("format_name", ["JPEG", "TIFF"])
def test_cmyk_is_as_rgb(format_name):
    assert_shows(encoded(Image.fromarray(scene()).convert("CMYK"), format_name), scene())


@pytest.mark.parametrize("colorants", [P3_COLORANTS, ADOBE_COLORANTS])
@pytest.mark.parametrize("format_name", ["JPEG", "PNG", "HEIC"])
def test_a_wide_gamut_is_converted_to_srgb(format_name, colorants):
    profile = profile_with(colorants)
    stored = scene_under(profile)
    assert np.abs(stored.astype(int) - scene()).mean() > 5
    assert_shows(encoded(stored, format_name, icc_profile=profile), scene())


def test_heic_may_name_display_p3_without_a_profile():
    stored = scene_under(profile_with(P3_COLORANTS))
    assert_shows(encoded(stored, "HEIC", color_primaries=12, save_nclx_profile=True), scene())


def test_the_usual_profiles_take_the_quick_ways():
    assert conversion_for(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()) is None
    assert conversion_for(profile_with(P3_COLORANTS)) is from_display_p3


def test_a_broken_profile_is_ignored():
    assert_shows(encoded(scene(), "JPEG", icc_profile=b"not a profile"), scene())


@pytest.mark.parametrize("name", ["a table.JPG", "bjørn.png", "桌子.jpeg", "no extension", "photo.pdf"])
def test_a_file_is_read_by_its_content(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(encoded(scene(), "JPEG"))
    assert_shows(path, scene())
    assert open_picture(str(path)).name == str(path)


def test_arrays_are_bgr_whatever_their_layout_or_depth():
    assert_shows(scene()[..., ::-1], scene())
    assert_shows(scene()[..., ::-1].astype(np.uint16) * 257, scene())
    assert_shows(scene()[..., 0], scene()[..., [0, 0, 0]])


@pytest.mark.parametrize("mode", ["L", "LA", "I", "F"])
def test_grey_pillow_images(mode):
    assert_shows(Image.fromarray(scene()[..., 0]).convert(mode), scene()[..., [0, 0, 0]])


@pytest.mark.parametrize(("wanted", "given"), [(1, 40), (40, 40), (41, 80), (160, 160), (161, 320), (9000, 320)])
@pytest.mark.parametrize("mode", ["RGB", "CMYK"])
def test_a_jpeg_is_decoded_no_larger_than_needed(mode, wanted, given):
    picture = open_picture(encoded(Image.fromarray(scene()).convert(mode), "JPEG", exif=exif(6)))
    assert picture.size == (192, 320)
    assert picture.at_least(wanted).shape == (given, given * 192 // 320, 3)


def test_a_copy_leaves_the_decodes_of_the_original_alone():
    picture = open_picture(cv2.imencode(".jpg", np.zeros((400, 800, 3), np.uint8))[1].tobytes())
    assert picture.copy().at_least(800).shape == (400, 800, 3)
    assert picture.at_least(100).shape == (50, 100, 3)


def test_a_decode_that_is_large_enough_is_used_again():
    picture = open_picture(encoded(scene(), "JPEG"))
    half = picture.at_least(160)
    assert picture.at_least(40) is half
    assert picture.at_least(320).shape[1] == 320
    assert picture.at_least(160) is half


@pytest.mark.parametrize("format_name", ["JPEG", "PNG", "TIFF", "GIF", "HEIC"])
def test_a_photo_past_the_decoding_limit_is_reduced(monkeypatch, format_name):
    photo = encoded(scene(), format_name)
    monkeypatch.setattr(limits, "LARGEST_DECODE_PIXELS", 40_000)
    monkeypatch.setattr("blitzcam.vision.io.jpeg.LARGEST_DECODE_PIXELS", 40_000)
    picture = open_picture(photo)
    assert picture.size == SIZE
    assert np.abs(picture.at_least(320)[..., ::-1].astype(int) - scene()[::2, ::2]).mean() < 3


@pytest.mark.parametrize("kind", ["TIFF", "JPEG", "PNG", "WEBP", "AVIF"])
def test_pillows_own_limit_neither_applies_nor_changes(monkeypatch, kind):
    photo = encoded(scene(), kind, compression="tiff_lzw")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert_shows(photo, scene())
    assert Image.MAX_IMAGE_PIXELS == 100


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_a_200_megapixel_jpeg_is_read_within_a_gigabyte(tmp_path):
    # One band of blocks between restart markers, repeated, so that making the photo takes no memory.
    band = encoded(Image.new("RGB", (16320, 16), (200, 70, 60)), "JPEG", restart_marker_rows=1)
    height_at, scan_at = band.index(b"\xff\xc0") + 5, band.index(b"\xff\xda") + 14
    scan = b"".join(band[scan_at:-2] + bytes([0xFF, 0xD0 + row % 8]) for row in range(12240 // 16))[:-1] + b"\xd9"
    path = tmp_path / "huge.jpg"
    path.write_bytes(band[:height_at] + struct.pack(">H", 12240) + band[height_at + 2 : scan_at] + scan)
    program = (
        "import sys; from blitzcam.vision.io.picture import open_picture; picture = open_picture(sys.argv[1]);"
        "pixels = picture.at_least(99999); print(*picture.size, *pixels.shape, pixels[-1, -1, 2] // 10);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    output = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True, check=True).stdout
    shape, peak_kb = output.splitlines()
    assert shape in ("16320 12240 6120 8160 3 19", "16320 12240 6120 8160 3 20")
    assert int(peak_kb) < 600_000


def png_header(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\1IDATx"


def jpeg_claiming(width, height):
    data = encoded(scene(), "JPEG")
    at = data.index(b"\xff\xc0") + 5
    return data[:at] + struct.pack(">HH", height, width) + data[at + 4 :]


UNUSABLE_FILES = {
    "empty": (b"", "empty"),
    "pdf": (b"%PDF-1.7\n", "a PDF"),
    "mp4": (b"\0\0\0\x18ftypisom\0\0\0\0", "a video"),
    "mov": (b"\0\0\0\x14ftypqt  \0\0\0\0", "a video"),
    "webm": (b"\x1a\x45\xdf\xa3\0\0", "a video"),
    "avi": (b"RIFF\0\0\0\0AVI LIST", "a video"),
    "text": (b"Anna 17", "not a picture"),
    "half a jpeg": (noisy_jpeg()[:9000], "truncated"),
    "half a jpeg with a thumbnail": (noisy_jpeg(comment=b"\xff\xd8\xff\xd9")[:9000], "truncated"),
    "half a jpeg header": (noisy_jpeg()[:100], "truncated"),
    "huge png": (png_header(20000, 13000), "250 megapixels"),
    "huge jpeg": (jpeg_claiming(20000, 13000), "250 megapixels"),
}


@pytest.mark.parametrize(("data", "cause"), UNUSABLE_FILES.values(), ids=UNUSABLE_FILES)
def test_an_unusable_file_is_refused_on_opening(tmp_path, data, cause):
    path = tmp_path / "table.jpg"
    path.write_bytes(data)
    with pytest.raises(PhotoError, match=rf"table\.jpg: .*{cause}"):
        open_picture(path)


@pytest.mark.parametrize("format_name", ["PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "HEIC"])
def test_every_format_is_refused_when_truncated(format_name):
    data = encoded(scene(), format_name)
    with pytest.raises(PhotoError, match="truncated"):
        open_picture(data[: len(data) * 9 // 10])


def test_a_jpeg_that_ends_properly_but_early_is_refused():
    with pytest.raises(PhotoError, match="truncated"):
        open_picture(noisy_jpeg()[:9000] + b"\xff\xd9").at_least(320)


def test_a_jpeg_that_is_really_grey_is_not_taken_for_one_that_ends_early():
    rgb = scene()
    rgb[96:] = 128
    assert_shows(encoded(rgb, "JPEG"), rgb)


def test_paths_that_hold_no_photo(tmp_path):
    with (tmp_path / "large.jpg").open("wb") as file:
        file.truncate(100_000_001)
    for name, cause in [(".", "folder"), ("gone.jpg", "no such file"), ("large.jpg", "100 MB"), ("a\0b", "read")]:
        with pytest.raises(PhotoError, match=cause):
            open_picture(tmp_path / name)


def test_a_refusal_is_one_line_whatever_the_name():
    with pytest.raises(PhotoError) as refusal:
        open_picture(b"", "two\nlines\x1b[2J.jpg")
    assert str(refusal.value) == r"two\nlines\x1b[2J.jpg: the file is empty."


@pytest.mark.parametrize(
    ("photo", "cause"),
    [
        (None, "NoneType"),
        ("", "path is empty"),
        (np.zeros((9, 9, 3)), "float64"),
        (np.zeros((3, 9, 9), np.uint8), "shape"),
        (np.zeros((0, 9, 3), np.uint8), "empty"),
    ],
)
def test_objects_that_are_no_photo(photo, cause):
    with pytest.raises(PhotoError, match=cause):
        open_picture(photo)


SMALL_FILES = [encoded(scene()[::8, ::8], name, exif=exif(6)) for name in ("JPEG", "PNG", "WEBP")]


@given(st.sampled_from(SMALL_FILES), st.floats(0, 0.999), st.integers(0, 255))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_changed_byte_gives_a_picture_or_a_refusal(data, where, byte):
    changed = bytearray(data)
    changed[int(where * len(data))] = byte
    try:
        outcome = open_picture(changed).at_least(1).shape[2]
    except PhotoError as refusal:
        outcome = str(refusal).split(":")[0]
    assert outcome in (3, "photo")
