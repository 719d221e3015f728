// SPDX-License-Identifier: Apache-2.0
//
// Both sides refuse another user. Only root can play both.

#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>

#include "server/fixture.h"

namespace tessocl {
namespace {

namespace fs = std::filesystem;

constexpr uid_t kNobody = 65534;

class Peers : public ServerTest {
 protected:
  void SetUp() override {
    if (!AsNobody([] { return testing::AssertionResult(geteuid() != getuid()); })) {
      GTEST_SKIP() << "needs root";
    }
    Start();
    fs::permissions(directory_, fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  }

  // So that the check behind the file's mode is reached.
  void OpenTheFileToAll() const { fs::permissions(path_, fs::perms::all); }

  static bool AsNobody(const std::function<testing::AssertionResult()>& test) noexcept {
    const pid_t child = fork();
    if (child == 0) {
      _exit(seteuid(kNobody) == 0 && test() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
  }
};

TEST_F(Peers, TheFilesModeKeepsAnotherUserOut) {
  EXPECT_TRUE(AsNobody([&] { return Throws("Failure", "cannot connect", [&] { Connect(); }); }));
}

TEST_F(Peers, TheServerTellsAnotherUserNothing) {
  OpenTheFileToAll();
  EXPECT_TRUE(AsNobody([&] {
    const Channel socket(ConnectSocket(path_), kPatientSeconds);
    return Throws("Failure", "closed", [&] { socket.Receive<char>(); });
  }));
  EXPECT_TRUE(Works(*Connect()));
}

TEST_F(Peers, TheClientRefusesAnotherUsersServer) {
  OpenTheFileToAll();
  EXPECT_TRUE(AsNobody([&] { return Throws("Failure", "another user", [&] { Connect(); }); }));
}

}  // namespace
}  // namespace tessocl
