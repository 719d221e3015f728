# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A searchable PDF is the original plus invisible text.

. "$TEST_SOURCE/tests/batch/pdf_lib.sh"

mkdir in
mv "a&b"/{jpeg-{plain,old-layer,furnished,encrypted,signed},scan-{sideways,rotated,cropped,user-unit,text-below},both-stamp,typed-plain}.pdf in
check "PDFs with text added" ends 1 in -o out --format txt,pdf --dpi 250
check "a signed one is refused" named in/jpeg-signed.pdf "out/jpeg-signed.pdf was not written: the input is signed"
check "and gets its other outputs" equal '["out/jpeg-signed.txt"]' "$(of in/jpeg-signed.pdf '.outputs | tojson')"
check "one that needs nothing is copied" cmp in/typed-plain.pdf out/typed-plain.pdf

picture() { pdftoppm -cropbox -r 40 -gray "$1" | md5sum; }
for file in out/*.pdf; do
  name=${file##*/}
  check "$name has each word once" equal "$(words <"${file%.*}.txt")" "$(pdftotext -raw "$file" - | words)"
  check "and grows by little" test $(($(wc -c <"$file") - $(wc -c <"in/$name"))) -lt 4000
  [[ $name == scan-sideways.pdf ]] || check "and looks the same" equal "$(picture "in/$name")" "$(picture "$file")"
done

# The middle of the first word, in hundredths of the page as it shows.
place_of_text() {
  pdftotext -cropbox -bbox "$1" - | awk -F '"' -v turned="${2-0}" '/<page/ { w = $2; h = $4; if (turned) { w = $4; h = $2 } }
    /<word/ { printf "%.0f %.0f\n", ($2 + $6) * 50 / w, ($4 + $8) * 50 / h; exit }'
}
near() { paste <(echo "$1") <(echo "$2") | awk '{ exit ($1 - $3) ^ 2 + ($2 - $4) ^ 2 > 4 }'; }
OMP_THREAD_LIMIT=1 "$TEST_STOCK" grey.jpg stock pdf 2>/dev/null
for name in jpeg-plain scan-cropped scan-user-unit scan-rotated scan-sideways; do
  turned=0 && [[ $name == scan-@(rotated|sideways) ]] && turned=1
  check "$name has its text where stock has" near "$(place_of_text stock.pdf)" "$(place_of_text "out/$name.pdf" $turned)"
done

check "the rest of each file is kept" "$python" - <<'END'
import pikepdf
def both(name):
    return pikepdf.open(f"in/{name}.pdf"), pikepdf.open(f"out/{name}.pdf")
old, new = both("jpeg-furnished")
assert new.docinfo.Title == "Ledger" and new.open_metadata()["dc:title"] == "Ledger"
assert new.open_outline().root[0].title == "First page" and "note.txt" in new.attachments
assert new.pages[0].Annots[0].A.URI == "https://example.org/" and new.Root.AcroForm.Fields[0].V == "filled"
assert new.pages[0].images["/I0"].read_raw_bytes() == old.pages[0].images["/I0"].read_raw_bytes()
assert new.pages[0].MediaBox == old.pages[0].MediaBox
old, new = both("jpeg-encrypted")
assert new.is_encrypted and new.allow == old.allow and not new.allow.extract
assert pikepdf.open("out/jpeg-encrypted.pdf", password="owner").owner_password_matched
old, new = both("scan-sideways")
assert new.pages[0].Rotate == 90 and new.pages[0].MediaBox == old.pages[0].MediaBox
END

rm -r in/jpeg-signed.pdf out/.tesseract-opencl && cp out/jpeg-encrypted.pdf first.pdf
check "without the journal, equal PDFs are adopted" ends 0 in -o out --format txt,pdf --dpi 250
check "also an encrypted one" cmp first.pdf out/jpeg-encrypted.pdf
check "its own output, read again" ends 0 out/jpeg-plain.pdf -o again --format pdf
check "has one layer of text" equal "$scanned" "$(pdftotext -raw again/jpeg-plain.pdf - | words)"
