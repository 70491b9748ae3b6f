"""Reading a PDF as poppler does: its words, and its pages as grey pictures."""

import subprocess

from PIL import Image

from tests.support.tools import require

DOTS_A_MM = 2
MM_A_POINT = 25.4 / 72


def pages_of(pdf, folder, dots_a_mm=DOTS_A_MM, last=1000):
    folder = folder / str(len(list(folder.iterdir())))
    folder.mkdir()
    command = [require("pdftoppm", "poppler-utils"), "-gray", "-r", str(25.4 * dots_a_mm)]
    subprocess.run([*command, "-l", str(last), "-", folder / "page"], input=pdf, check=True)
    return [Image.open(path).copy() for path in sorted(folder.iterdir())]


def texts_of(file):
    """Each page's words, on one line."""
    command = [require("pdftotext", "poppler-utils"), "-raw", "-enc", "UTF-8", file, "-"]
    text = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]
