# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# The JSON, the summary and the report show where to look.

. "$TEST_SOURCE/tests/batch/lib.sh"
need_python
touch resident

copies scans good.png
echo damaged >'scans/<b>&.png'
"$python" - "$(page 1 3 1 png)" <<'END'
import sys
from PIL import Image, ImageOps
page = Image.open(sys.argv[1])
blank = Image.new("1", page.size, 1)
page.save("scans/three.tif", save_all=True, append_images=[ImageOps.mirror(page), blank], compression="group4")
END
check "a job with a bad page and a bad file" ends 1 scans -o out --report report.html --format txt,tsv
by_page=$(of scans/three.tif '.by_page | tojson')
check "the JSON has each page's words" equal \
  "$(awk -F '\t' '$1 == 5 && $12 ~ /[^ ]/ { ++n[$2] } END { print n[1], n[2], 0 }' out/three.tsv)" "$(jq '.[].words' <<<"$by_page" | xargs)"
check "confidence and turn" jq -e '.[0].confidence > 80 and .[1].confidence < 70 and .[2].confidence == null and .[0].turn == 0' <<<"$by_page"
check "the summary names the worst page first" grep -q 'three.tif, page 2$' <(grep -A 1 'lowest confidence' err)
check "and the one without words" says err "1 page without words, such as scans/three.tif, page 3"

check "the report has a plot, the failure and pictures, and needs nothing else" "$python" - <<'END'
import base64, io, xml.etree.ElementTree as tree
from PIL import Image
root = tree.parse("report.html").getroot()
assert root.findall(".//svg/rect")
assert [cell.text for cell in root.iter("td")] == ["scans/<b>&.png", "it is neither an image nor a PDF"]
figures = root.findall(".//figure")
assert len(figures) == 3 and "three.tif, page 2" in "".join(figures[0].itertext())
for figure in figures:
    picture = Image.open(io.BytesIO(base64.b64decode(figure.find("img").get("src").split(",")[1], validate=True)))
    assert max(picture.size) <= 420 and picture.convert("L").getextrema()[0] < 200
assert not [e for e in root.iter() if e.get("href") or e.tag == "script"]
END
mv report.html first.html
check "a second run" ends 1 scans -o out --report report.html
check "reads nothing" was_read
check "and recalls the pages" equal "$by_page" "$(of scans/three.tif '.by_page | tojson')"
check "for the same report" cmp first.html report.html
rm 'scans/<b>&.png'
check "its own report is replaced" ends 0 scans -o out --report report.html
check "by the new one" test "$(grep -c Failures report.html)" = 0
echo notes >notes.html
check "another file is not" ends 1 scans -o out --report notes.html
check "and stays" equal notes "$(<notes.html)"
