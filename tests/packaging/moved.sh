# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A library that has been moved finds the module and the language data that lie beside it, as in a bundle.

. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_PATCHED TEST_STOCK TEST_TOOL TESSDATA_PREFIX
need_device
data=$TESSDATA_PREFIX
[[ -f $data/deu.traineddata ]] || skip "needs German"
image=$(page 8 2 1 png)

root="$scratch/a new place"
own=$root/lib/tesseract-opencl
mkdir -p "$root/bin" "$own/tessdata" "the system's/script" links
cp "$TEST_PATCHED" "$TEST_TOOL" "$root/bin"
cp -L "$TEST_PREFIX/lib/libtesseract.so.5" "$root/lib"
cp -L "$TEST_MODULE" "${TEST_MODULE%/*}/tessocl-server" "$own"
ln -s "$data"/{eng.traineddata,configs,pdf.ttf} "$own/tessdata"
ln -s "$data/deu.traineddata" "the system's"
ln -s "$data/deu.traineddata" "the system's/script/Other.traineddata"
echo damaged | tee "the system's"/{eng.traineddata,notes.txt} >/dev/null
printf '# Comment\n\n/nonexistent\n%s \r\n' "$scratch/the system's" >"$own/tessdata/more-folders"

moved() (
  unset TESSDATA_PREFIX TESSERACT_OPENCL_MODULE
  LD_LIBRARY_PATH=$root/lib TEST_PATCHED=$root/bin/tesseract "$@"
)

run_stock "$image" out -l eng+deu tsv pdf
moved run_patched "$image" out -l eng+deu tsv pdf
check "its own English and the system's German give stock's results" same_results
check "the module finds its server" on_device threshold network
check "the doctor names that module" equal "$own/tessocl.so" \
  "$(moved "$TEST_TOOL" doctor --json "$root/bin/tesseract" | jq -r .module)"
check "each language is listed once" equal "List of available languages in \"$own/tessdata/\" (3): deu eng script/Other" \
  "$(moved "$root/bin/tesseract" --list-langs | paste -s -d ' ')"
check "a folder that the user names stands alone" equal "1 " \
  "$(moved "$root/bin/tesseract" "$image" - --tessdata-dir "$scratch/links" -l deu 2>/dev/null; echo "$? ")"

# The program beside the link is not the tool's.
ln -s "$root/bin/tesseract-opencl" links && ln -s "$(type -P false)" links/tesseract
cp "$image" page.png
check "batch takes a language of the system's, through a link" \
  moved env TESSERACT_OPENCL_DEVICE=native links/tesseract-opencl batch page.png -o texts -l deu
run_stock "$image" out -l deu
check "and reads as stock does" cmp stock/out.txt texts/page*.txt

echo "not a library" >"$own/tessocl.so"
moved run_patched "$image" out
check "the module that it loads is the one beside it" grep -qF "cannot load the module: $own/tessocl.so" patched/stderr
