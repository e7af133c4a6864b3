"""A test's pictures: what is refused, what is stored, and what readers see."""

from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.site.reading import serious_findings
from tests.support import shared

WIDTHS = "pictures => pictures.map((picture) => picture.naturalWidth)"


def png(width, height=4, mode="RGB"):
    Image.new(mode, (width, height)).save(file := BytesIO(), "PNG")
    return file.getvalue()


def board(site, tests, runs=None, **settings):
    tests = [{"expected": "1", **test} for test in tests]
    runs = runs or {"m": {test["id"]: "1" for test in tests}}
    folder = site.board(tests=tests, runs=runs, rule="number", **{"pictures": True} | settings)
    (folder / "images").mkdir(exist_ok=True)
    for width in (1, 2, 3):
        (folder / f"images/{width}.png").write_bytes(png(width))
    return folder


def published(site):
    return sorted(Image.open(path).width for path in (site.root / "site/b").rglob("*.png"))


def widths(page, where):
    page.wait_for_selector(f"{where} img")
    page.wait_for_function("[...document.images].every((image) => image.complete)")
    return page.locator(f"{where} img").evaluate_all(WIDTHS)


def test_each_picture_stands_in_its_place_and_an_address_is_only_a_link(site, read):
    images = ["images/1.png", "images/2.png", "images/3.png", "https://example.invalid/4.png"]
    board(
        site,
        [{"id": "t", "prompt": "Is <image 2> like <image 1>? Or <image 4>, <image 9>?", "images": images}],
    )
    site.run("build")
    page = read(site.root / "site").open("b/1/test/?id=t")
    assert widths(page, ".rp-formatted") == [2, 1]
    assert widths(page, ".rp-pictures") == [3]
    expect(page.locator(".rp-formatted")).to_contain_text(
        "Or Picture 4: https://example.invalid/4.png, <image 9>?"
    )
    assert serious_findings(page) == []


def test_pictures_in_messages_are_stored_once(site, read):
    five, six = (b64encode(png(width)).decode() for width in (5, 6))
    asked = [
        {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{five}"}},
        {"type": "text", "text": "And this?"},
        {"type": "image", "image": "images/1.png"},
    ]
    seen = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": six}}
    messages = [
        {"role": "user", "parts": [{"inline_data": {"mime_type": "image/png", "data": five}}]},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "look", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": [seen]}]},
        {"role": "assistant", "content": "1"},
    ]
    runs = [{"model": model, "test": "t", "messages": messages, "images": "x"} for model in "ab"]
    board(site, [{"id": "t", "prompt": [{"role": "user", "content": asked}]}], runs)
    site.run("build")
    assert len(list((site.root / "builds/b/objects").glob("*.png"))) == 3
    page = read(site.root / "site").open("b/1/answer/?model=a&test=t")
    assert widths(page, ".rp-fields") == [5, 1]
    assert widths(page, ".rp-answer") == [5, 6]

    site.write("content/boards/b/withheld.yml", [{"model": m, "test": "t", "reason": "No."} for m in "ab"])
    site.run("build")
    assert published(site) == [1, 5]


def test_a_build_keeps_its_picture_when_the_file_changes(site):
    folder = board(site, [{"id": "t", "images": "images/1.png"}])
    site.run("build")
    (folder / "images/1.png").write_bytes(png(7))
    assert "The pictures of the tests changed." in site.run("build").out
    assert published(site) == [1, 7]
    site.run("verify")
    next((site.root / "builds/b/objects").glob("*.png")).write_bytes(png(8))
    site.run("verify", code=1)


def test_no_picture_is_published_unasked_or_of_a_private_test(site):
    tests = [{"id": str(at), "prompt": f"Is it {at}?", "images": [f"images/{at}.png"]} for at in (1, 2)]
    tests.append({"id": "again", "prompt": "Another question.", "images": ["images/2.png"]})
    board(site, tests, pictures=False)
    site.run("build")
    assert published(site) == []
    board(site, tests)
    site.run("build")
    assert published(site) == [1, 2]
    tests[1]["private"] = True
    board(site, tests)
    site.run("build")
    assert published(site) == [1]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("../../outside.png", png(1), "is outside content/boards/b"),
        ("link.png", "link", "is outside content/boards/b"),
        ("none.png", None, "there is no picture none.png"),
        ("drawing.png", b"<svg onload='alert(1)'/>", "is not a PNG, JPEG, GIF or WebP picture"),
        ("cut.png", png(900)[:-20], "or it is damaged"),
        ("heavy.png", png(1) + bytes(10_000_000), "a picture may have 10"),
        ("wide.png", png(10_000, 6_000, "1"), "more than 50 million pixels"),
        ("data:image/png;base64,AAAA", None, "is not a PNG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_picture_of_the_board_is_refused(site, name, data, message):
    folder = board(site, [{"id": "a"}, {"id": "t", "images": [name]}])
    if data == "link":
        (site.root / "secret.png").write_bytes(png(1))
        (folder / name).symlink_to(site.root / "secret.png")
    elif data:
        (folder / name).write_bytes(data)
    error = site.run("build", code=1).err
    assert "tests.jsonl:2" in error
    assert message in error


def test_the_files_of_mmmu_pro_go_through_as_they_are(site, read):
    data = shared("pictures")
    site.run("init", ".", "--from", data / "output", "--pictures", data / "images", "--board", "b")
    site.run("build")
    assert len(published(site)) == 12
    page = read(site.root / "site").open("b/1/test/?id=test_Music_251")
    order = [Image.open(data / f"images/test_Music_251_{number}.png").width for number in (1, 4, 2, 5, 3)]
    assert sorted(widths(page, ".rp-fields .rp-formatted")) == sorted(order)
    expect(page.locator(".rp-fields .rp-formatted")).not_to_contain_text("<image")
