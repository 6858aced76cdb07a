"""Pictures and sounds in `sample`: where they come from, how they are stored, what is refused."""

import base64
import hashlib
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from support import cli, read_jsonl, snapshot, write_csv, write_jsonl
from support.media import files_beside, noise, parquet_of, picture, question, sound

import qa_audit
from qa_audit.model.items import Item
from qa_audit.model.media.files import MediaFile
from qa_audit.model.media.markers import Media
from qa_audit.model.view import texts_in
from qa_audit.steps.preview import first_item

PICTURES = [picture(n) for n in range(3)]


def stored_files():
    return {path.name: path.read_bytes() for path in Path("samples/_media").glob("*")}


def shown_files(name="discs"):
    """The row of the first item, and the content of the files that its view shows."""
    row, view = first_item(name, None)
    texts = list(texts_in(view.blocks))
    assert max(map(len, texts)) < 100
    return row, [text.file and text.file.content for text in texts if isinstance(text, Media)]


def in_base64(prefix):
    rows = [
        {"image": prefix + base64.b64encode(content).decode(), **question(n)}
        for n, content in enumerate(PICTURES)
    ]
    return write_jsonl("discs.jsonl", rows)


def in_a_dataset(contents=PICTURES):
    import datasets

    rows = [
        {"image": {"bytes": each, "path": None}, **question(n)} for n, each in enumerate(contents)
    ]
    return datasets.Dataset.from_list(rows).cast_column("image", datasets.Image())


def in_a_saved_dataset():
    in_a_dataset().save_to_disk("discs")
    return "discs"


@pytest.mark.parametrize(
    "source",
    [
        lambda: parquet_of(PICTURES),
        lambda: files_beside(PICTURES),
        lambda: in_base64(""),
        lambda: in_base64("data:image/png;base64,"),
        in_a_saved_dataset,
        in_a_dataset,
    ],
    ids=["parquet", "paths", "base64", "data-uri", "saved-dataset", "dataset"],
)
def test_a_picture_is_stored_by_its_hash_and_shown(source):
    (drawn,) = qa_audit.sample(source(), name="discs", all_rows=True).benchmarks
    assert drawn.view["kind"] == "multiple-choice"
    assert stored_files() == {f"{hashlib.sha256(each).hexdigest()}.png": each for each in PICTURES}
    assert Path("samples/discs/items.jsonl").stat().st_size < 1500
    row, files = shown_files()
    assert files == [PICTURES[row]]
    before = snapshot()
    assert cli("sample", "discs", "--json").benchmark["change"] == "unchanged"
    assert snapshot() == before


def test_a_picture_that_many_items_have_is_stored_once():
    cli("sample", parquet_of([PICTURES[0]] * 3), "--all")
    cli("sample", files_beside([PICTURES[0]] * 2, folder="more"), "--all")
    assert list(stored_files().values()) == [PICTURES[0]]


def test_ids_are_those_of_the_base64_that_earlier_releases_stored():
    cli("sample", parquet_of(PICTURES), "--all")
    earlier_items = []
    for item in read_jsonl("samples/discs/items.jsonl"):
        row = item["row"]
        image = {"bytes": base64.b64encode(PICTURES[row]).decode(), "path": f"secret-name-{row}"}
        earlier_items.append(vars(Item.from_row(row, {"image": image, **question(row)})))
    assert [item["item_id"] for item in earlier_items] == sampled_ids()
    write_jsonl("samples/discs/items.jsonl", earlier_items)
    shutil.rmtree("samples/_media")
    row, files = shown_files()
    assert files == [PICTURES[row]]


def sampled_ids(name="discs"):
    return [item["item_id"] for item in read_jsonl(f"samples/{name}/items.jsonl")]


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF"])
def test_each_format_of_picture_is_known_and_can_be_shown_in_a_browser(file_format):
    file = MediaFile.of(picture(2, file_format))
    assert file.is_picture
    assert file.can_be_decoded()
    assert file.for_browsers().ending != "tif"


@pytest.mark.parametrize("file_format", ["WAV", "FLAC", "OGG", "MP3"])
def test_each_format_of_sound_is_known_and_decoded(file_format):
    content = io.BytesIO()
    soundfile.write(content, *soundfile.read(io.BytesIO(sound(1))), format=file_format)
    file = MediaFile.of(content.getvalue())
    assert (file.ending, file.can_be_decoded()) == (file_format.lower(), True)
    assert not MediaFile(content.getvalue()[:30], file.ending).can_be_decoded()
    if file_format in ("MP3", "FLAC"):
        assert not MediaFile(
            file.content[: len(file.content) * 2 // 3], file.ending
        ).can_be_decoded()


def test_pictures_can_be_the_options_and_several_can_share_a_cell():
    files_beside(PICTURES)
    paths = [f"files/{n}.png" for n in range(3)]
    write_csv(
        "discs/which.csv", [["question", "choices", "answer"], ["Which has two?", paths, "B"]]
    )
    cli("sample", "discs/which.csv", "--all")
    (_, options) = first_item("which", None)[1].blocks
    assert [option.text.file.content for option in options.options] == PICTURES
    assert [option.gold for option in options.options] == [False, True, False]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"<html>Not found</html>", "is not an image or a sound"),
        (b"", "is not an image or a sound"),
        (PICTURES[1][:200], "damaged or cut short"),
        (PICTURES[1] + bytes(10_000_000), "the limit is 10 MB"),
    ],
    ids=["html", "empty", "cut-short", "too-large"],
)
@pytest.mark.parametrize("write", [files_beside, parquet_of])
def test_a_file_that_cannot_be_shown_is_refused_and_nothing_is_stored(write, content, words):
    run = cli("sample", write([PICTURES[0], content]), "--all", code=2)
    run.refused("row 1", words, "--allow-broken-media")
    assert not Path("samples").exists()


@pytest.mark.parametrize("file_format", ["WAV", "OGG", "FLAC", "MP3"])
def test_half_of_a_sound_is_refused(file_format):
    content = io.BytesIO()
    soundfile.write(content, np.random.default_rng(1).random(160_000), 16_000, format=file_format)
    whole = content.getvalue()
    source = files_beside([whole, whole[: len(whole) // 2]], file_format.lower())
    assert cli("sample", source, "--all", code=2).refused("row 1", "damaged or cut short")


def test_a_wav_file_that_was_written_to_a_pipe_is_whole():
    content = bytearray(sound(1))
    content[4:8] = content[40:44] = b"\xff" * 4
    cli("sample", files_beside([bytes(content)], "wav"), "--all")
    assert len(list(Path("samples").rglob("*.wav"))) == 1


def test_paths_that_do_not_start_in_the_media_folder_are_refused():
    Path("images").mkdir()
    Path("images/0.png").write_bytes(PICTURES[0])
    Path("rows").mkdir()
    source = write_jsonl("rows/test.jsonl", [{"image": "images/0.png", "question": "What?"}])
    refusal = cli("sample", source, "--all", "--media-folder", "images", code=2)
    assert refusal.refused("images/0.png", "where the paths start")
    cli("sample", source, "--all", "--media-folder", ".")


def test_a_missing_file_can_be_shown_to_annotators_as_the_flaw_that_it_is():
    source = files_beside(PICTURES[:2])
    Path("discs/files/1.png").unlink()
    cli("sample", source, "--all", code=2).refused("files/1.png", "--media-folder")
    assert "1 item" in cli("sample", source, "--all", "--allow-broken-media").err
    assert json.loads(Path("samples/discs/media.json").read_text())["files"]["files/1.png"] is None
    cli("sample", "discs")


def test_a_path_cannot_lead_out_of_the_folder_unless_that_folder_is_named():
    files_beside(PICTURES)
    Path("tables").mkdir()
    write_jsonl("tables/out.jsonl", [{"image": "../discs/files/0.png", **question(0)}])
    assert "none of them is beside the source" in cli("sample", "tables/out.jsonl", "--all").err
    assert stored_files() == {}
    cli("sample", "out", "--media-folder", "discs")
    assert shown_files("out") == (0, [PICTURES[0]])


def test_an_address_is_never_fetched():
    write_jsonl("discs.jsonl", [{"image": "http://127.0.0.1:9/cat.png", **question(0)}])
    assert "never fetches" in cli("sample", "discs.jsonl", "--all").err
    assert shown_files() == (0, [])


def test_a_sample_in_use_keeps_the_picture_that_people_saw():
    cli("sample", files_beside(PICTURES[:1]), "--all")
    cli("push", "--sheets", "--annotator", "a")
    Path("discs/files/0.png").write_bytes(noise(20))
    assert "keeps the ones that were drawn" in cli("sample", "discs").err
    shutil.rmtree("discs")
    assert shown_files() == (0, [PICTURES[0]])


@pytest.mark.parametrize("write", [files_beside, parquet_of])
def test_a_stored_file_that_is_changed_or_lost_is_noticed(write):
    cli("sample", write(PICTURES[:1]), "--all")
    (path,) = Path("samples/_media").iterdir()
    path.write_bytes(PICTURES[1])
    cli("push", "--sheets", "--annotator", "a", code=2).refused(path.name, "was changed")
    path.unlink()
    cli("push", "--sheets", "--annotator", "a", code=2).refused(path.name, "is missing")


def test_text_that_looks_like_base64_or_a_file_name_stays_text():
    rows = [{"sequence": "ACGT" * 50, "sentence": "Open the file cat.png"}]
    run = cli("sample", write_jsonl("discs.jsonl", rows), "--all")
    assert "ACGTACGT" in run.out
    assert "cat.png" in run.out
    assert "picture" not in run.err


def test_a_damaged_file_is_refused_when_its_folder_is_named_later():
    files_beside([sound(0), b"no sound"], "wav")
    rows = [{"path": f"{n}.wav", **question(n)} for n in range(2)]
    cli("sample", write_jsonl("discs/discs.jsonl", rows), "--all")
    refusal = cli("sample", "discs", "--media-folder", "discs/files", code=2)
    assert "row 1" in refusal.err
