// SPDX-License-Identifier: Apache-2.0

#include "session/sampler.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <numeric>
#include <utility>

#include "lines/arrays.h"
#include "network/variants.h"
#include "runtime/stopwatch.h"
#include "stage_costs.h"

namespace tessocl {
namespace {

// Checks may take 2% of the host's time, and the checksums and controls take about half of that.
constexpr std::array<double, Sampler::kAccounts> kShares = {0.0025, 0.0075};
// A program may have done much else before it reads a page.
constexpr double kMostMilliseconds = 500;
// A single line, and an image stage's plain form, are slower than the descriptors say.
constexpr double kSlowness = 4;

}  // namespace

Sampler::Sampler(std::function<double()> processor_seconds)
    : processor_seconds_(std::move(processor_seconds)),
      last_seconds_(processor_seconds_()),
      random_(std::chrono::steady_clock::now().time_since_epoch().count()) {}

bool Sampler::Afford(Account account, double milliseconds) {
  const std::lock_guard lock(mutex_);
  const double now = processor_seconds_();
  const double passed = std::max(0.0, now - std::exchange(last_seconds_, now));
  for (size_t i = 0; i < kAccounts; ++i) {
    credit_[i] = std::min(credit_[i] + 1000 * passed * kShares[i], kMostMilliseconds);
  }
  const bool enough = credit_[account] > milliseconds;
  credit_[account] -= enough ? milliseconds : 0;
  return enough;
}

void Sampler::Spend(Account account, double afforded, const std::function<void()>& work) {
  const Stopwatch stopwatch;
  work();
  const std::lock_guard lock(mutex_);
  credit_[account] += afforded - stopwatch.Milliseconds();
}

// `sizes` gets the call's widths or boxes. Those of the lines that are not chosen are 0, which no
// model takes. Returns the cost.
double Sampler::ChooseLines(const Call& call, std::vector<int32_t>& sizes) {
  const bool boxed = lines::HasBoxes(call);
  const Input& input = call.Get(boxed ? "boxes" : "widths", TESSOCL_INTS);
  const auto* const all = static_cast<const int32_t*>(input.data);
  const size_t each = boxed ? sizeof(lines::Box) / sizeof(int32_t) : 1;
  const std::vector<lines::Cut> cuts =
      boxed ? lines::CutsOf(call, call.model->network().height) : std::vector<lines::Cut>();
  sizes.resize(input.bytes / sizeof(int32_t));
  std::vector<size_t> order(sizes.size() / each);
  std::iota(order.begin(), order.end(), 0);
  std::unique_lock lock(mutex_);
  std::shuffle(order.begin(), order.end(), random_);
  lock.unlock();
  const Stage& stage = call.model->integer() ? kIntegerNetwork : kFloatNetwork;
  double total = 0;
  for (const size_t line : order) {
    const double cost = kSlowness * stage.host_milliseconds *
                        call.model->Work(boxed ? cuts[line].across.to : all[line]);
    if (!Afford(kLines, cost)) {
      break;
    }
    std::copy_n(all + line * each, each, &sizes[line * each]);
    total += cost;
  }
  return total;
}

void Sampler::RunChecked(Call& call, const std::function<void()>& run) {
  const Account account = call.model ? kLines : kImages;
  std::vector<int32_t> sizes;
  double cost = 0;
  if (account == kLines) {
    cost = ChooseLines(call, sizes);
  } else if (call.HasAllData()) {
    const double bytes = call.InputBytes();
    cost = kSlowness * std::max(DefaultHostCost(call.stage).At(bytes), 1e-6 * bytes);
    cost = Afford(kImages, cost) ? cost : 0;
  }
  if (cost == 0) {
    return run();
  }

  Call sample = call;
  for (Input& input : sample.inputs) {
    const bool chooses = account == kLines && (input.name == "widths" || input.name == "boxes");
    input.data = chooses ? sizes.data() : input.data;
  }
  std::vector<std::string> expected(call.results.size());
  for (size_t i = 0; i < expected.size(); ++i) {
    if (Result& result = sample.results[i]; result.room) {
      result = ResultIn(result.name, result.type, expected[i]);
    }
  }
  bool tried = false;
  call.meanwhile = [&] {
    try {
      if (!std::exchange(tried, true)) {
        Spend(account, cost, [&] { host_.Run(sample); });
      }
    } catch (const std::bad_alloc&) {
      expected.clear();
    }
  };
  run();
  std::exchange(call.meanwhile, nullptr)();

  const std::vector<Result*> done = call.Results("done", TESSOCL_INTS);
  for (size_t i = 0, line = 0; i < expected.size(); ++i) {
    const Result& found = call.results[i];
    const bool compared =
        account == kImages ||
        (found.name != "done" && static_cast<const int32_t*>(done.at(0)->data)[line++] != 0 &&
         !expected[i].empty());
    if (compared &&
        std::string_view(static_cast<const char*>(found.data), found.bytes) != expected[i]) {
      throw WrongResult("the device's result differs from the host's");
    }
  }
}

}  // namespace tessocl
