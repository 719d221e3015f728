# SPDX-License-Identifier: Apache-2.0
"""Prints what pytesseract makes of an image."""

import sys

import pytesseract
from PIL import Image

image = Image.open(sys.argv[1])
print(pytesseract.get_tesseract_version())
print("eng" in pytesseract.get_languages())
print(pytesseract.image_to_string(image))
print(pytesseract.image_to_data(image))
try:
    pytesseract.image_to_string(sys.argv[0])
except pytesseract.TesseractError as error:
    print(error.status, error.message)
