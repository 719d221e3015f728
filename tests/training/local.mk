# SPDX-License-Identifier: Apache-2.0

check_PROGRAMS += %D%/training_test
TESTS += %D%/training_test %D%/checkpoints.sh %D%/evaluation.sh %D%/long_runs.sh
TESTS += %D%/command.sh %D%/steps.sh %D%/truth.sh
OCLGRIND_TESTS += %D%/training_test
UNIT_TESTS += %D%/training_test
%C%_training_test_SOURCES = %D%/ctc_test.cpp %D%/schedule_test.cpp %D%/team_test.cpp \
  %D%/trainer_test.cpp %D%/training_test.cpp tool/train/schedule.cpp
%C%_training_test_LDADD = opencl/libmodule.la $(TEST_LIBS)
