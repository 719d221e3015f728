# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# How `tesseract-opencl train` reads its folder of lines.

# shellcheck source=tests/training/command_lib.sh
. "$TEST_SOURCE/tests/training/command_lib.sh"
need_program iconv

# prepares STATUS FOLDER: its lines are then in FOLDER.out/.
prepares() {
  anew "$1" "$2" "$2.out/new" 1 --keep "$2.out"
}

draw clean {1..8}
cp -r clean saved
for seed in {1..8}; do
  echo "café $seed fin" >"clean/$seed.gt.txt"
done
printf '\xef\xbb\xbfcafé 1 fin' >saved/1.gt.txt
printf 'café 2 fin\r\n\r\n \r\n' >saved/2.gt.txt
printf 'cafe\xcc\x81 3 fin\n' >saved/3.gt.txt
printf '\n  café \t4\xc2\xa0fin \n\f' >saved/4.gt.txt
printf 'café 5 fin\r\n' | iconv -f UTF-8 -t UTF-16 >saved/5.gt.txt
printf '\xe2\x80\x8ecafé 6 ﬁn\r' >saved/6.gt.txt
rm saved/7.gt.txt && cp clean/7.gt.txt saved/7.GT.TXT && mv saved/7.png saved/7.bin.png
cp clean/8.gt.txt saved && cp clean/1.png saved/8.raw.png && cp clean/1.png saved/._8.png
check "clean lines" prepares 0 clean
check "and the same as people save them" prepares 0 saved
for file in {train,eval}-1.lstmf new.traineddata; do
  check "give the same $file" cmp {clean,saved}.out/"$file"
done

# as_tesstrain IMAGE: whether it trains as the file does that stock makes of it.
as_tesstrain() {
  rm -rf two two.out && mkdir two
  for name in a b; do
    cp "$1" "two/$name.${1##*.}" && echo "some text" >"two/$name.gt.txt"
  done
  anew 0 two two.out/new 3 --keep two.out || return
  printf 'WordStr 0 0 9999 9999 0 #some text\n\t 0 0 9999 9999 0\n' >two/a.box
  "$TEST_STOCK" "two/a.${1##*.}" two.out/stock --psm 13 lstm.train 2>/dev/null
  echo stock.lstmf >two.out/list.train
  stock_repeats two.out two.out/new.traineddata
}
for kind in 1.tif 8.jpg 32.png; do
  "$TEST_TOOL" sample "line$kind" --lines 1 --width 400 --depth "${kind%.*}"
  check "a line of $kind has stock's pixels" as_tesstrain "line$kind"
done

draw hebrew 1 2
echo 'אב (גד) 12 ab' | tee hebrew/{1,2}.gt.txt >/dev/null
check "right-to-left text" prepares 0 hebrew
check "is turned as the image shows it" grep -qaF 'ab 12 (דג) בא' hebrew.out/train-1.lstmf

draw bad {1..12}
rm bad/1.png bad/2.gt.txt
printf ' \r\n' >bad/3.gt.txt
printf 'one\rtwo\r' >bad/4.gt.txt
printf 'caf\xe9\n' >bad/5.gt.txt
head -c 200 clean/1.png >bad/6.png
rm bad/7.png && "$TEST_TOOL" sample bad/7.tif --pages 2 --lines 1
"$TEST_TOOL" sample bad/8.png --lines 0 --width 1290 --height 10
printf 'a\033[2Jb' >bad/9.gt.txt
# 64 pixels give 32 steps, and a letter that is doubled takes one more.
for name in 10 11; do
  "$TEST_TOOL" sample "bad/$name.png" --lines 0 --width 64 --height 32
done
echo abcdefghijklmnopqrstuvwxyzabcdee >bad/10.gt.txt
echo abcdefghijklmnopqrstuvwxyzabcdef >bad/11.gt.txt
check "unusable lines fail the status" prepares 1 bad
check "and the others are used" holds '.training_lines + .held_back_lines == 2 and .model != null'
while read -r file cause; do
  check "$file is named" says "bad/$file is left out: $cause"
done <<END
1.gt.txt there is no image
2.png there is no .gt.txt
3.gt.txt it is empty
4.gt.txt it has several lines
5.gt.txt it is no UTF-8
6.png
7.tif it has 2 pages
8.gt.txt its image is over 128 times
9.gt.txt it has the control character U+001B
10.gt.txt its text is too long for its image
END
check "in the JSON too" holds '.unused | length == 10'
rm bad/11.*
check "one line is too few" anew 2 bad few 1

mkdir many
for name in {100..159}; do
  cp clean/1.png "many/$name.png" && echo "line $name" >"many/$name.gt.txt"
done
held_back() {
  prepares 0 many && grep -aoE 'line 1[0-9]{2}' many.out/eval-1.lstmf | sort -u
}
held_back >before
rm many/1[0-2]?.*
check "files that go leave the split as it was" equal "$(grep 'line 1[3-5]' before || echo none)" "$(held_back)"
