// SPDX-License-Identifier: Apache-2.0

#include "module/command_hooks.h"

#include "base/freed_memory.h"
#include "base/system.h"
#include "common/resources.h"
#include "module/loader.h"

namespace tessocl::glue {

int RunCommand(int (*command)(int, char**), int argc, char** argv) {
  NoteCommand();
  const int status = command(argc, argv);
  FinishWithModule();
  return status;
}

void ExpectWork() {
  KeepFreedMemory(1);
  // As in stock, the output files then get the free numbers first.
  if (const TessOclTable* const table = StandardStreamIsClosed() ? nullptr : Table()) {
    table->expect_lines(1, 0);
  }
}

}  // namespace tessocl::glue
