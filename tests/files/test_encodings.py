"""Bytes to text, and files that are not text at all."""

import io
import zipfile

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import robodrive
from tests.support.cli import cli

BOARD = 'game = "turtles"\ntitle = "{}"\ngrid = ". J"\n'
WESTERN = [
    "forward",
    "f",
    "\u00d72",
    "\u201cleft\u201d",
    "# Zo\u00eb",
    "# \u00c5sa \u00bf\u00a1",
    " ",
    "\n",
]
ANY = [*WESTERN, "\u2191", "\u2192", "# \u674e\u660e", "# \u042f", "\U0001f422"]


def loaded(folder, data, load=robodrive.load_program, name="file"):
    (folder / name).write_bytes(data)
    return load(folder / name)


@pytest.mark.parametrize(
    ("encoding", "scraps"),
    [
        *((encoding, ANY) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        *((encoding, WESTERN) for encoding in ("utf-16-le", "utf-16-be", "cp1252")),
    ],
)
@given(data=st.data())
def test_however_short_a_program_is_it_reads_back(tmp_path_factory, encoding, scraps, data):
    text = "f" + "".join(data.draw(st.lists(st.sampled_from(scraps), max_size=6)))
    assert loaded(tmp_path_factory.getbasetemp(), text.encode(encoding)).text == text


@settings(max_examples=300)
@given(st.text("f #\n\u00a0\u2026\u2019\u00b0\u00bd\u00eb\u00df\u20ac", max_size=12))
def test_windows_1252_is_taken_neither_for_latin_1_nor_for_utf_16(tmp_path_factory, text):
    data = f"forward{text}".encode("cp1252")
    assume(data.decode("utf-8", "replace").count("\ufffd"))
    expected = robodrive.parse_program(f"forward{text}").text
    assert loaded(tmp_path_factory.getbasetemp(), data).text == expected


@pytest.mark.parametrize("command", [("mat", "-o", "mat.pdf"), ("doctor",)])
def test_commands_that_run_no_program_warn_too(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fleet").write_bytes(b'# \xe9\nrobots.a.link = "sim"')
    assert "Windows-1252" in cli(*command, "--fleet", "fleet").err


def test_arrows_alone_are_utf_8(tmp_path):
    assert loaded(tmp_path, "\u2191\u2191".encode()).text == "\u2191\u2191"


def test_a_guess_at_an_old_encoding_is_owned_up_to(tmp_path):
    title = "\u0427\u0435\u0440\u0435\u043f\u0430\u0445\u0430"
    board = loaded(tmp_path, BOARD.format(title).encode("cp1251"), robodrive.load_board, "board")
    program = loaded(tmp_path, "f\n# Zo\u00eb".encode("cp1252"))
    fleet = loaded(tmp_path, b"# \xe9\nline_mm = 10", robodrive.load_fleet, "fleet")
    warnings = robodrive.run(board, program, fleet=fleet).warnings
    assert {warning.code for warning in warnings} == {"assumed-encoding"}
    assert [warning.where[1:] for warning in warnings] == [(2, 9), (2, 3), (1, 3)]
    assert all("Windows-1252" in each.message and "UTF-8" in each.message for each in warnings)
    assert "UTF-8" in cli("check", tmp_path / "board", tmp_path / "file").err


@pytest.mark.parametrize("data", [b"f", "\u201cf\u201d".encode("cp1252"), "# \u00e9".encode()])
def test_with_no_letter_in_doubt_there_is_no_warning(tmp_path, data):
    assert loaded(tmp_path, data).warnings == ()


def test_bytes_that_windows_1252_lacks_still_open(tmp_path):
    assert str(loaded(tmp_path, b"left # \x81\x8d\n").lines[0]) == "left"


@pytest.mark.parametrize(
    ("name", "inside", "said"),
    [
        ("maya.sb3", "cat.svg", "Scratch project"),
        ("maya.txt", "project.json", "Scratch project"),
        ("maya.docx", "word/document.xml", "Word"),
    ],
)
def test_a_scratch_project_is_not_a_word_document(tmp_path, name, inside, said):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(inside, "{}" * 2_000_000)
    with pytest.raises(robodrive.InputError, match=said):
        loaded(tmp_path, data.getvalue(), name=name)
