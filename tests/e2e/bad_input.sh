# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# Bad images and models get stock's messages and status.

# shellcheck source=tests/e2e/lib.sh
. "$TEST_SOURCE/tests/e2e/lib.sh"
need_device

fails_as_stock() {
  reads "$@" && [[ $(<"$scratch/stock/status") != 0 ]]
}

line=$(page 8 1 3 png)
check "a missing file" fails_as_stock "$scratch/missing.png"
check "a directory" fails_as_stock "$scratch"
: >empty.png
check "an empty file" fails_as_stock "$scratch/empty.png"
echo "This is no image." >text.png
check "a file of text" fails_as_stock "$scratch/text.png"
for format in png jpg tif pnm; do
  head -c 3000 "$(page 8 1 3 "$format")" >"cut.$format"
  check "a truncated $format file" reads "$scratch/cut.$format"
done

check "a missing model" fails_as_stock "$line" -l missing
model=$TESSDATA_PREFIX/eng.traineddata
mkdir data
: >data/empty.traineddata
head -c 100000 "$model" >data/cut.traineddata

# damage NAME OFFSET COUNT: a copy of the model with zeros there. The network comes first in it.
damage() {
  cp "$model" "data/$1.traineddata"
  dd if=/dev/zero of="data/$1.traineddata" bs=1 seek="$2" count="$3" conv=notrunc status=none
}
damage header 200 64
damage weights 200000 2000
for name in empty cut header; do
  check "a model that is damaged: $name" fails_as_stock "$line" --tessdata-dir "$scratch/data" -l "$name"
done
check "a model with damaged weights" reads "$line" --tessdata-dir "$scratch/data" -l weights
