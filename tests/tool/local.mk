# SPDX-License-Identifier: Apache-2.0

TESTS += %D%/bench.sh %D%/chart.sh %D%/devices.sh %D%/doctor.sh %D%/usage.sh
