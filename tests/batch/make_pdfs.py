# SPDX-License-Identifier: Apache-2.0
"""Usage: make_pdfs.py GREY_JPEG BILEVEL_IMAGE FOLDER

Both images count as 200 dpi. A name's prefix says what it should give:

  jpeg-, bilevel-  that image's very pixels       both-     the scan's words, then TYPED
  scan-            the images' words              hiding-   "Open", and nothing of "Secret"
  typed-           TYPED, from the file           brokenN-  a failure at page N
  drawn-           PLAIN, from the picture
"""

import io
import os
import sys
import zlib

import pikepdf
from pikepdf import Dictionary, Name
from PIL import Image

with open(sys.argv[1], "rb") as file:
    JPEG = file.read()
grey = Image.open(io.BytesIO(JPEG))
bilevel = Image.open(sys.argv[2]).convert("1")
os.chdir(sys.argv[3])
W, H = (side * 72 / 200 for side in grey.size)
FULL = f"{W} 0 0 {H} 0 0"
PLAIN = "The harbour office kept a ledger"
TYPED = PLAIN + " xq7Zk lI1|<&>"


def words(text, state="", x=20, y=8):
    return f" q BT /F 12 Tf {state} {x} {y} Td ({text}) Tj ET Q "


def image(data, size, **keys):
    keys = {"BitsPerComponent": 8, "ColorSpace": Name.DeviceGray, **keys}
    keys = {key: value for key, value in keys.items() if value is not None}
    return lambda pdf: pdf.make_stream(data, Subtype=Name.Image, Width=size[0], Height=size[1], **keys)


def encoded(picture, kind, **options):
    out = io.BytesIO()
    picture.save(out, kind, **options)
    return out.getvalue()


def jpeg(data=JPEG, size=grey.size, **keys):
    return image(data, size, Filter=Name.DCTDecode, **keys)


def fax(picture=bilevel, edit=bytes, **keys):
    data = encoded(picture, "TIFF", compression="group4", strip_size=1 << 30)
    tags = Image.open(io.BytesIO(data)).tag_v2
    parameters = Dictionary(K=-1, Columns=picture.width, BlackIs1=True)
    strip = edit(data[tags[273][0] :][: tags[279][0]])
    return image(strip, picture.size, BitsPerComponent=1, Filter=Name.CCITTFaxDecode, DecodeParms=parameters, **keys)


def flate(picture, edit=bytes):
    bits = 1 if picture.mode == "1" else 8
    return image(zlib.compress(edit(picture.tobytes())), picture.size, Filter=Name.FlateDecode, BitsPerComponent=bits)


def form(content, **keys):
    return lambda pdf: pdf.make_stream(content.encode(), Subtype=Name.Form, BBox=[0, 0, W, H], **keys)


def page(*placed, before="", after="", size=(W, H), meaning=None, **keys):
    """`placed` are pairs of an image or form and its matrix. `meaning` maps the font's letters."""

    def add(pdf):
        sheet = pdf.add_blank_page(page_size=size)
        font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)
        if meaning:
            pairs = " ".join(f"<{code:02x}> <{meaning(code):04x}>" for code in range(33, 127))
            font.ToUnicode = pdf.make_stream(f"94 beginbfchar {pairs} endbfchar".encode())
        objects = {f"/I{index}": make(pdf) for index, (make, _) in enumerate(placed)}
        sheet.Resources = Dictionary(XObject=Dictionary(objects), Font=Dictionary(F=font))
        drawing = "".join(f"q {matrix} cm /I{index} Do Q\n" for index, (_, matrix) in enumerate(placed))
        sheet.Contents = pdf.make_stream((before + drawing + after).encode())
        for key, value in keys.items():
            sheet[Name("/" + key)] = value

    return add


def write(name, *steps, **options):
    with pikepdf.new() as pdf:
        for step in steps:
            step(pdf)
        pdf.save(name + ".pdf", **options)


def annotation(kind, box, **keys):
    return [Dictionary(Type=Name.Annot, Subtype=Name(kind), Rect=box, **keys)]


def furnish(pdf):
    with pdf.open_metadata() as facts:
        facts["dc:title"] = "Ledger"
    with pdf.open_outline() as outline:
        outline.root.append(pikepdf.OutlineItem("First page", 0))
    pdf.attachments["note.txt"] = pikepdf.AttachedFileSpec(pdf, b"note")
    pdf.pages[0].Annots = annotation("/Link", [0, 0, 9, 9], Border=[0, 0, 0], A=Dictionary(S=Name.URI, URI="https://example.org/"))
    pdf.Root.AcroForm = Dictionary(Fields=[pdf.make_indirect(Dictionary(FT=Name.Tx, T="name", V="filled"))])


def sign(pdf):
    field = Dictionary(FT=Name.Sig, T="seal", V=Dictionary(Type=Name.Sig, ByteRange=[0, 1, 2, 3], Contents=b"x"))
    pdf.Root.AcroForm = Dictionary(Fields=[pdf.make_indirect(field)])


def switch_layer_off(pdf):
    layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Notes"))
    pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
    pdf.pages[0].Resources.Properties = Dictionary(L=layer)


def nest(depth, calls):
    def make(pdf):
        inner = form("0 0 1 1 re f")(pdf)
        for _ in range(depth):
            inner = form("/X Do " * calls, Resources=Dictionary(XObject=Dictionary(X=inner)))(pdf)
        return inner

    return page((make, "1 0 0 1 0 0"))


def zeroed(data):
    return data[: len(data) // 2] + bytes(100) + data[len(data) // 2 + 100 :]


scan = (jpeg(), FULL)
paper = (jpeg(encoded(Image.new("L", (250, 100), 240), "JPEG"), (250, 100)), FULL)
sideways = jpeg(encoded(grey.rotate(90, expand=True), "JPEG", quality=90), grey.size[::-1])
MARGIN = f"{W * 0.97} 0 0 {H * 0.97} 3.6 2.2"
stencil = dict(ImageMask=True, ColorSpace=None)
strips = [(fax(bilevel.crop((0, 25 * n, 1001, 25 * n + 25)), **stencil), f"{W} 0 0 9 0 {H - 9 * n - 9}") for n in range(16)]

write("jpeg-plain", page(scan))
write("jpeg-old-layer", page(scan, (form(words("Stale form", "3 Tr")), "1 0 0 1 0 0"), after=words("Stale layer", "3 Tr")))
write("jpeg-furnished", page(scan), furnish, object_stream_mode=pikepdf.ObjectStreamMode.generate)
write("jpeg-encrypted", page(scan), encryption=pikepdf.Encryption(user="", owner="owner", allow=pikepdf.Permissions(extract=False)))
write("jpeg-signed", page(scan), sign)
write("jpeg-crop-outside", page(scan, CropBox=[1000, 1000, 1100, 1100]))
write("jpeg-crop-larger", page(scan, CropBox=[-50, -50, 1000, 1000]))
write("bilevel-fax", page((fax(), FULL)))
write("bilevel-flate", page((flate(bilevel), FULL)))
write("bilevel-clipped", page((fax(), FULL), before=f"0 0 m {W} 0 l {W} {H} l 0 {H} l W n "))

write("scan-rotated", page((sideways, f"{H} 0 0 {W} 0 0"), size=(H, W), Rotate=90))
write("scan-sideways", page((sideways, f"{H} 0 0 {W} 0 0"), size=(H, W)))
write("scan-cropped", page((jpeg(), f"{W} 0 0 {H} 36 72"), size=(500, 500), CropBox=[36, 72, 36 + W, 72 + H]))
write("scan-user-unit", page((jpeg(), f"{W / 10} 0 0 {H / 10} 0 0"), after="0 0 .1 .1 re f", size=(W / 10, H / 10), UserUnit=10))
write("scan-text-below", page(scan, before=words("Stale layer below")))
write("scan-layers", page(paper, *strips))
write("scan-highlighted", page((fax(), FULL), Annots=annotation("/Highlight", [0, 0, W, H], C=[0.4, 0.85, 0.2], QuadPoints=[0, H, W, H, 0, 0, W, 0])))
write("scan-padded", page((jpeg(JPEG.replace(b"\xff\xda", b"\0\0\xff\xda", 1)), FULL)))
large = grey.resize((4004, 1600))
write("scan-progressive", page((jpeg(encoded(large, "JPEG", progressive=True), large.size), MARGIN)))
write("scan-inline", page(after=f"q {FULL} cm BI /W 1001 /H 400 /BPC 1 /CS /G /F /AHx ID {bilevel.tobytes().hex()}> EI Q" + words("Stale", "3 Tr")))

write("typed-plain", page(after=words(TYPED)))
write("typed-red-on-scan", page((flate(Image.new("1", grey.size, 1)), FULL), after=words(TYPED, "1 0 0 rg")))
write("typed-letterhead", page(paper, after=words(TYPED)))
write("typed-in-form", page((form(words(TYPED)), "1 0 0 1 0 0")))
write("typed-white-on-black", page(after=f"0 0 {W} {H} re f" + words(TYPED, "1 g")))
write("typed-rotated", page(after="0 1 -1 0 50 0 cm" + words(TYPED), size=(H, W), Rotate=90))
write("typed-long-page", page(after=words(TYPED), size=(8000, 30)))
write("typed-grumble", page(after="oddity " + words(TYPED)))
write("both-stamp", page(scan, after=words(TYPED)))
write("drawn-shifted-codes", page(after=words(PLAIN), meaning=lambda code: 33 + (code + 7) % 90))
write("drawn-private-codes", page(after=words(PLAIN), meaning=lambda code: 0xE000 + code))
write("hebrew", page(after=words("ed cba"), meaning=lambda code: 0x5D0 + (code - ord("a")) % 27))
write("long", *(page(after=words(f"Page {number}"), size=(100, 30)) for number in range(1, 10)))

OPEN, SECRET, BOX = words("Open to all", y=100), words("Secret"), "0 g 18 4 60 16 re f"
write("hiding-box", page(after=OPEN + SECRET + BOX))
write("hiding-half", page(after=OPEN + words("Name:Secret") + "0 g 55 4 60 16 re f"))
write("hiding-labelled-box", page(after=OPEN + SECRET + BOX + words("REMOVED", "1 g")))
write("hiding-annotation", page(after=OPEN + SECRET, Annots=annotation("/Square", [18, 4, 78, 20], C=[0], IC=[0])))
write("hiding-white", page(after=OPEN + words("Secret", "1 g")))
write("hiding-invisible", page(after=OPEN + words("Secret", "3 Tr")))
write("hiding-within-line", page(after="BT /F 12 Tf 20 8 Td 3 Tr (Secret ) Tj 0 Tr (Open) Tj ET"))
write("hiding-clipped", page(after=OPEN + "0 0 1 1 re W n" + SECRET))
write("hiding-cropped", page(after=OPEN + SECRET, CropBox=[0, 50, W, H]))
write("hiding-layer", page(after=OPEN + "/OC /L BDC" + SECRET + "EMC"), switch_layer_off)

write("broken2-cut-jpeg", page(scan), page((jpeg(JPEG[: len(JPEG) // 2]), FULL)))
write("broken1-cut-jpeg-with-margin", page((jpeg(JPEG[: len(JPEG) // 2]), MARGIN)))
write("broken1-zeroed-fax", page((fax(edit=zeroed), FULL)))
write("broken1-cut-fax", page((fax(edit=lambda data: data[: len(data) // 2]), MARGIN)))
write("broken1-cut-samples", page((flate(grey, lambda data: data[: len(data) // 2]), MARGIN)))
cut_jpx = image(encoded(grey, "JPEG2000")[:3000], grey.size, Filter=Name.JPXDecode)
whole_jpx = page((image(encoded(grey, "JPEG2000"), grey.size, Filter=Name.JPXDecode), FULL))
write("broken2-cut-jpx", whole_jpx, page((cut_jpx, FULL)), *[whole_jpx] * 6)
write("broken1-lost-font", page(after="BT /Lost 12 Tf 20 8 Td (Gone) Tj ET"))
write("broken2-lost-image", page(scan), page(after="/Lost Do"))
write("broken1-huge-page", page(size=(14400, 14400), UserUnit=10))
write("broken1-huge-image", page((jpeg(size=(30000, 30000)), FULL)))
write("broken1-deep-forms", nest(100, 1))
write("broken1-endless-forms", nest(12, 10))
write("locked", page(scan), encryption=pikepdf.Encryption(user="x", owner="x"))
with open("jpeg-plain.pdf", "rb") as whole, open("cut.pdf", "wb") as cut, open("endless.pdf", "wb") as endless:
    data = whole.read()
    cut.write(data[:3000])
    endless.write(data.replace(b"/Count 1 ", b"/Count 1000000 "))
