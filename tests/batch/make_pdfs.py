# SPDX-License-Identifier: Apache-2.0
"""Usage: make_pdfs.py GREY_JPEG BILEVEL_IMAGE FOLDER

Writes the PDFs of pdfs.sh. Both images count as 200 dpi.
"""

import sys
import zlib

import pikepdf
from pikepdf import Dictionary, Name
from PIL import Image

jpeg_path, bilevel_path, folder = sys.argv[1:]
with open(jpeg_path, "rb") as file:
    jpeg = file.read()
bilevel = Image.open(bilevel_path).convert("1")
FONT = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)


def words(text, mode=0):
    return f"BT /F 14 Tf {mode} Tr 20 12 Td ({text}) Tj ET"


def add_page(pdf, size, content, **objects):
    page = pdf.add_blank_page(page_size=size)
    page.Contents = pdf.make_stream(content.encode())
    page.Resources = Dictionary(XObject=Dictionary(**objects))
    if "BT" in content:
        page.Resources.Font = Dictionary(F=FONT)
    return page


def add_scan(pdf, data=jpeg, more="", upside_down=False, dpi=200, margin=0):
    if data is None:
        size, data = bilevel.size, zlib.compress(bilevel.tobytes())
        coding = dict(Filter=Name.FlateDecode, BitsPerComponent=1)
    else:
        size = Image.open(jpeg_path).size
        coding = dict(Filter=Name.DCTDecode, BitsPerComponent=8)
    image = pdf.make_stream(
        data, Subtype=Name.Image, Width=size[0], Height=size[1], ColorSpace=Name.DeviceGray, **coding
    )
    width, height = (side * 72 / dpi for side in size)
    matrix = f"{-width} 0 0 {-height} {width} {height}" if upside_down else f"{width} 0 0 {height} 0 {margin}"
    return add_page(pdf, (width, height + margin), f"q {matrix} cm /I Do Q {more}", I=image)


def write(name, *steps, **options):
    with pikepdf.new() as pdf:
        for step in steps:
            step(pdf)
        pdf.save(f"{folder}/{name}", **options)


def turned(pdf):
    add_scan(pdf, upside_down=True).Rotate = 180


write(
    "mixed.pdf",
    add_scan,
    lambda pdf: add_scan(pdf, None),
    lambda pdf: add_page(pdf, (288, 36), words("Born digital words")),
    lambda pdf: add_scan(pdf, more=words("Stale hidden layer", 3)),
    lambda pdf: add_scan(pdf, more=words("Visible stamp here")),
    turned,
    lambda pdf: add_scan(pdf, upside_down=True),
    lambda pdf: add_scan(pdf, dpi=90, more=words("Over a backdrop")),
)
write("coarse.PDF", lambda pdf: add_scan(pdf, dpi=90), encryption=pikepdf.Encryption(user="", owner="x"))
write("locked.pdf", add_scan, encryption=pikepdf.Encryption(user="x", owner="x"))
write("poster.pdf", lambda pdf: add_page(pdf, (14400, 14400), ""))
write("hollow.pdf", add_scan, lambda pdf: add_page(pdf, (72, 72), "/Lost Do"))
write("grumble.pdf", lambda pdf: add_page(pdf, (288, 36), "oddity " + words("Sound enough")))
