# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# A wrong call ends with status 2 and its cause, before any work.

. "$TEST_SOURCE/tests/batch/lib.sh"

copies one a.png && copies two a.png && copies three b.png b.tif b.tif.png
check "no input" refuses "name some files"
check "no -o" ends 2 one
check "an unknown option" refuses --fast one --fast
check "an unknown format" refuses docx one --format txt,docx
check "a mode that is no number" refuses --psm one --psm auto
check "no jobs" refuses --jobs one --jobs 0
for shard in 0/2 3/2 2 1/2x -1/-1; do
  check "--shard $shard" refuses "K/N" one "--shard=$shard"
done
check "a missing input" refuses "scnas: No such file" one scnas
check "a missing list" refuses "cannot read no.txt" --files-from no.txt
check "a folder as a list" refuses "cannot read one" --files-from one
check "NUL without --null" refuses --null - < <(printf 'one/a.png\0')
check "a missing language" refuses "'xyz' is not in" one -l eng+xyz
check "with the package to install" says err tesseract-ocr-xyz
check "a missing folder of models" refuses "--tessdata-dir needs" one --tessdata-dir none
check "an unknown parameter" refuses no_such_thing one -c no_such_thing=1
check "a missing config file" refuses no.config one --config no.config
check "words from a pipe" refuses --user-words one --user-words <(echo word)
check "a mode without output" refuses "no output" one --psm 2
check "a format that the mode lacks" refuses .osd one --psm 0 --format pdf
check "two files with one output" refuses "one/a.png and two/a.png would both give refused/a.png.txt" one/a.png two/a.png
check "a collision that extensions do not settle" refuses "would both give refused/b.tif.txt" three
check "a file as the output folder" ends 2 one -o two/a.png
check "is left alone" cmp "$small" two/a.png
command=("$TEST_TOOL" batch --tesseract "$scratch/none")
check "a missing Tesseract" refuses "cannot find the program" one
