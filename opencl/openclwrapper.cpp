// SPDX-License-Identifier: Apache-2.0
//
// The function table. Each entry passes its call to the process's session.

#include "openclwrapper.h"

#include <cfenv>
#include <new>

#include "beam/search.h"
#include "runtime/waiting.h"
#include "session/process.h"

struct TessOclSearch {
  tessocl::beam::Search search;
};

namespace tessocl {
namespace {

// The tesseract program runs with floating-point traps on, which our vector code does not expect.
class MaskedTraps {
 public:
  MaskedTraps() { std::feholdexcept(&callers_); }
  ~MaskedTraps() { std::fesetenv(&callers_); }
  MaskedTraps(const MaskedTraps&) = delete;
  MaskedTraps& operator=(const MaskedTraps&) = delete;

 private:
  std::fenv_t callers_{};
};

// An exception gets the answer of a refusal.
template <typename Work>
auto Shielded(const Work& work) noexcept -> decltype(work()) {
  const MaskedTraps masked;
  try {
    return work();
  } catch (...) {
    return decltype(work())();
  }
}

// The session handles a device's errors. What it still throws is a lack of memory.
template <typename Entry>
auto Enter(const Entry& entry) noexcept {
  return Shielded([&] { return entry(ThisSession()); });
}

int Run(const TessOclCall* call) {
  const Waiting waiting;
  return Enter([&](Session& session) { return session.Run(*call); });
}

TessOclPage* OpenPage() {
  return new (std::nothrow) TessOclPage;
}

void ClosePage(TessOclPage* page) {
  if (page != nullptr && page->owner != 0) {
    const Waiting waiting;
    Enter([&](Session& session) { session.ClosePage(*page); });
  }
  delete page;
}

int ExpectLines(int integer, double work) {
  return Enter([&](Session& session) { return session.ExpectLines(integer != 0, work); });
}

TessOclModel* OpenModel(const TessOclNetwork* network) {
  return Enter([&](Session& session) { return session.OpenModel(*network).release(); });
}

int PlaceForLines(TessOclModel* model, int places, int has_deadline) {
  return Enter(
      [&](Session& session) { return session.PlaceForLines(*model, places, has_deadline != 0); });
}

TessOclModel* OpenTraining(const TessOclNetwork* network, const TessOclLayerState* states,
                           int first_learner) {
  return Enter([&](Session& session) {
    return session.OpenTraining(*network, states, first_learner).release();
  });
}

int CloseModel(TessOclModel* model) {
  return Enter([&](Session& session) {
    session.CloseModel(std::unique_ptr<TessOclModel>(model));
    return 1;
  });
}

TessOclSearch* OpenSearch(const TessOclLanguage* language) {
  return Shielded([&] { return new TessOclSearch{beam::Search(*language)}; });
}

int Search(TessOclSearch* search, const TessOclSearchCall* call) {
  return Shielded([&] {
    search->search.Run(*call);
    return 1;
  });
}

void CloseSearch(TessOclSearch* search) {
  delete search;
}

const TessOclLegacy* Legacy() {
  static const TessOclLegacy routines =
      Shielded([] { return native::ChooseInstructionSet(GetSettings().native).routines.legacy; });
  return routines.match != nullptr ? &routines : nullptr;
}

void CountLine(int on_device, double work, double host_milliseconds) {
  Enter([&](Session& session) {
    session.report().Add(
        kIntegerNetwork.name,
        on_device != 0 ? Report::Totals{1} : Report::Totals{0, 1, 0, host_milliseconds, work});
    session.policy().CountHostLine(work, host_milliseconds);
  });
}

void CountTraining(int on_device, double work, double milliseconds) {
  Enter([&](Session& session) {
    session.report().Add(training::kStageName, on_device != 0
                                                   ? Report::Totals{1, 0, milliseconds}
                                                   : Report::Totals{0, 1, 0, milliseconds, work});
    session.policy().CountTraining(on_device != 0, work, milliseconds);
  });
}

void CountHostTime(const char* stage, double work, double milliseconds) {
  Enter([&](Session& session) { session.report().Add(stage, {0, 0, 0, milliseconds, work}); });
}

void LogReason(const char* stage, const char* reason) {
  Enter([&](Session& session) { session.fallback().Decline(stage, reason); });
}

void Finish() {
  Enter([](Session& session) { session.Finish(); });
}

constexpr TessOclTable kTable = {
    SetClaim,      Waiting::SetNotice, Run,           OpenPage,   ClosePage, ExpectLines, OpenModel,
    PlaceForLines, OpenTraining,       CloseModel,    OpenSearch, Search,    CloseSearch, Legacy,
    CountLine,     CountTraining,      CountHostTime, LogReason,  Finish};

}  // namespace
}  // namespace tessocl

const TessOclTable* tessocl_table(uint32_t version) {
  return version == TESSOCL_TABLE_VERSION ? &tessocl::kTable : nullptr;
}
