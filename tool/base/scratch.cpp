// SPDX-License-Identifier: Apache-2.0

#include "tool/base/scratch.h"

#include <uv.h>

#include <array>

#include "runtime/paths.h"
#include "tool/base/process.h"
#include "tool/base/system.h"

namespace tessocl {
namespace {

// The guardian hears of each process group that starts or ends. When its pipe closes, which even
// SIGKILL brings about, it ends those that are left and removes the temporary folder. As a shell it
// escapes a kill by our name. SIGTERM comes first, so that a wrapper script can tidy up.
constexpr const char* kGuardian = R"(trap '' HUP INT TERM
groups=' '
while read -r change id <&3; do
  if [ "$change" = + ]; then groups="$groups$id "; else groups="${groups%% $id *} ${groups#* $id }"; fi
done
for id in $groups; do kill -s TERM -- "-$id"; done
rm -rf -- "$0"
[ "$groups" = ' ' ] || sleep 1
for id in $groups; do kill -s KILL -- "-$id"; done)";

std::string TemporaryName() {
  std::array<char, 4096> folder{};
  size_t size = folder.size();
  if (const int result = uv_os_tmpdir(folder.data(), &size); result < 0) {
    ThrowUvError(result, "cannot find the temporary folder");
  }
  return AsGenericText(
      std::filesystem::absolute(AsPath(folder.data()) / ("tesseract-opencl-" + UniqueName())));
}

}  // namespace

Guardian::Guardian(std::string folder) : folder_(std::move(folder)) {
  if (!os::kWindows) {
    Invocation shell{{"/bin/sh", "-c", kGuardian, folder_}};
    shell.replies = [](std::string_view) {};
    shell.survives = true;
    shell_ = std::make_unique<Process>(std::move(shell));
  }
}

Guardian::~Guardian() = default;

void Guardian::Watch(int group, bool watch) const {
  const std::lock_guard lock(mutex_);
  if (shell_) {
    shell_->Send((watch ? "+ " : "- ") + std::to_string(group) + '\n');
    shell_->Drain();
  }
}

os::Scratch::Scratch() : Guardian(TemporaryName()), Folder(guarded()) {}

}  // namespace tessocl
