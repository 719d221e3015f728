# SPDX-License-Identifier: Apache-2.0
"""Usage: make_images.py PAGE FOLDER

Saves a grey page of 300 dpi as scanners and phones do. A name's prefix says what it should give:

  plain-    stock's bytes              twice-    the words on each of two pages
  same-     the words and the size     brokenN-  a failure at page N
  unsized-  the words                  huge-     a refusal
  coarse-   nearly the words, and the size
"""

import io
import os
import struct
import subprocess
import sys

from PIL import Image, ImageOps

page = Image.open(sys.argv[1]).convert("L")
os.chdir(sys.argv[2])
bilevel = page.point(lambda value: 255 * (value > 128)).convert("1")
Turn = Image.Transpose


def save(name, image=page, *more, dpi=(300, 300), **options):
    if more:
        options.update(save_all=True, append_images=more)
    if dpi:
        options.update(dpi=dpi)
    image.save(name, **options)


def exif(**tags):
    block = Image.Exif()
    block.update({{"orientation": 274, "across": 282, "down": 283, "unit": 296}[k]: v for k, v in tags.items()})
    return block


def change(name, edit):
    with open(name, "rb") as file:
        data = edit(file.read())
    with open(name, "wb") as file:
        file.write(data)


def run(*command):
    subprocess.run(command, check=True)


# What a file with each orientation stores.
STORED = {2: Turn.FLIP_LEFT_RIGHT, 3: Turn.ROTATE_180, 4: Turn.FLIP_TOP_BOTTOM, 5: Turn.TRANSPOSE,
          6: Turn.ROTATE_90, 7: Turn.TRANSVERSE, 8: Turn.ROTATE_270}
for tag, turn in STORED.items():
    save(f"same-exif{tag}.jpg", page.transpose(turn), quality=90, exif=exif(orientation=tag))
for tag in 2, 6, 7:
    save(f"plain-tagged{tag}.tif", bilevel.transpose(STORED[tag]), tiffinfo={274: tag})
save("same-exif-png.png", page.transpose(STORED[5]), exif=exif(orientation=5))
save("unsized-exif-webp.webp", page.transpose(STORED[7]), lossless=True, exif=exif(orientation=7))
for degrees in 90, 180, 270:
    save(f"same-turn{degrees}.png", page.rotate(degrees, expand=True))
save("twice-turned.tif", bilevel, bilevel.rotate(180), compression="group4")

ink = Image.new("RGBA", page.size)
ink.putalpha(ImageOps.invert(page))
save("same-alpha.tif", ink, compression="tiff_lzw")
save("same-grey-alpha.tif", ink.convert("LA"))
save("unsized-alpha.webp", ink, lossless=True)
save("plain-alpha-png.png", ink)
save("plain-opaque.tif", page.convert("RGBA"), compression="tiff_lzw")
save("same-keyed.png", page.point(lambda value: 1 if value > 200 else value & ~1), transparency=1)
keyed = bilevel.convert("L").point(lambda value: value // 255).convert("P")
keyed.putpalette([0, 0, 0, 1, 1, 1])
save("unsized-keyed.gif", keyed, transparency=1)

fax = page.resize((page.width * 204 // 300, page.height * 98 // 300), Image.Resampling.BOX)
save("coarse-fax.tif", fax.point(lambda value: 255 * (value > 140)).convert("1"), dpi=(204, 98), compression="group3")
save("same-dpi-in-exif.jpg", dpi=None, quality=90, exif=exif(across=300, down=300, unit=2))
save("plain-camera.jpg", dpi=None, quality=90, exif=exif(orientation=1, across=72, down=72, unit=2))

save("same-cmyk.jpg", page.convert("CMYK"), quality=90)
save("same-cmyk-tiff.tif", page.convert("CMYK"))
save("same-deep.tif", page.convert("I").point(lambda value: value * 257).convert("I;16"))
save("plain-rgb.tif", page.convert("RGB"), compression="jpeg")
save("plain-fax.tif", bilevel, compression="group4")
run("tiffcp", "-t", "plain-fax.tif", "same-tiled.tif")
run("tiffcp", "-p", "separate", "-c", "lzw", "plain-opaque.tif", "same-planar.tif")
run("vips", "jp2ksave", "same-deep.tif", "unsized-deep.jp2", "--lossless")
run("vips", "heifsave", "plain-rgb.tif", "unsized-photo.avif", "--compression=av1", "--Q=80", "--effort=0")
save("twice-frames.gif", page, ImageOps.autocontrast(page))
save("twice-frames-webp.webp", page, ImageOps.autocontrast(page), lossless=True)
save("same-padded.jpg", quality=90)
change("same-padded.jpg", lambda data: data.replace(b"\xff\xda", b"\0\0\xff\xda", 1))

runs = b"".join(
    b"".join(bytes([1, value]) for value in page.crop((0, y, page.width, y + 1)).tobytes()) + b"\0\0"
    for y in reversed(range(page.height))
)
palette = b"".join(bytes([value] * 3 + [0]) for value in range(256))
with open("same-rle.bmp", "wb") as bmp:
    bmp.write(struct.pack("<2sIII", b"BM", 1080 + len(runs), 0, 1078))
    bmp.write(struct.pack("<IiiHHIIiiII", 40, *page.size, 1, 8, 1, len(runs) + 2, 11811, 11811, 256, 0))
    bmp.write(palette + runs + b"\0\1")

save("preview", page.reduce(2), format="TIFF", tiffinfo={254: 1})
run("tiffcp", "preview", "plain-fax.tif", "same-preview-first.tif")
run("tiffcp", "plain-fax.tif", "preview", "plain-fax.tif", "twice-preview.tif")
os.remove("preview")
save("same-thumbnail.tif", page, page.reduce(8))

rgb = page.convert("RGB")
save("broken3-cut.tif", rgb, rgb, rgb)
change("broken3-cut.tif", lambda data: data[: len(data) * 85 // 100])
save("broken2-zeroed.tif", bilevel, bilevel, compression="group4")
second = Image.open("broken2-zeroed.tif")
second.seek(1)
middle = second.tag_v2[273][0] + second.tag_v2[279][0] // 2
change("broken2-zeroed.tif", lambda data: data[:middle] + bytes(200) + data[middle + 200 :])
for extension in "jpg", "gif", "webp", "bmp", "pgm", "jp2":
    save(f"broken1-cut-{extension}.{extension}")
    change(f"broken1-cut-{extension}.{extension}", lambda data: data[: len(data) * 2 // 3])
save("same-padded-end.jpg", quality=90)
change("same-padded-end.jpg", lambda data: data[:-2] + bytes(500) + data[-2:])
save("broken1-zeroed.jpg", quality=90)
change("broken1-zeroed.jpg", lambda data: data[:9000] + bytes(9000) + data[18000:])
save("broken1-padded-and-cut.jpg")
change("broken1-padded-and-cut.jpg", lambda data: data.replace(b"\xff\xda", b"\0\0\xff\xda", 1)[:-3000])

small = io.BytesIO()
page.save(small, "PNG")
with open("huge-header.png", "wb") as png:
    png.write(small.getvalue()[:16] + struct.pack(">II", 30000, 30000) + small.getvalue()[24:])
