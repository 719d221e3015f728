// SPDX-License-Identifier: Apache-2.0

#include "native/instruction_sets.h"

#if defined(TESSOCL_NATIVE_X86)
#include <cpuid.h>
#elif defined(TESSOCL_NATIVE_NEON) && defined(__linux__)
#include <sys/auxv.h>
#endif

#include "runtime/errors.h"

namespace tessocl::native {

#if defined(TESSOCL_NATIVE_X86)

// Not every compiler's __builtin_cpu_supports knows it.
static bool HasAvxVnni() {
  std::array<unsigned, 4> words{};
  return __get_cpuid_count(7, 1, &words[0], &words[1], &words[2], &words[3]) != 0 &&
         (words[0] & 1U << 4) != 0;
}

std::vector<InstructionSet> InstructionSets() {
  std::vector<InstructionSet> sets;
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  if (avx512 && __builtin_cpu_supports("avx512vnni")) {
    sets.push_back({"avx512-vnni", Avx512VnniRoutines()});
  }
  if (avx512) {
    sets.push_back({"avx512", Avx512Routines()});
  }
  if (avx2 && HasAvxVnni()) {
    sets.push_back({"avx-vnni", AvxVnniRoutines()});
  }
  if (avx2) {
    sets.push_back({"avx2", Avx2Routines()});
  }
  if (__builtin_cpu_supports("sse4.2")) {
    sets.push_back({"sse4", Sse4Routines()});
  }
  return sets;
}

#elif defined(TESSOCL_NATIVE_NEON)

static bool HasDotProduct() {
#if defined(__ARM_FEATURE_DOTPROD)
  return true;
#elif defined(HWCAP_ASIMDDP)
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

static bool HasMatrixProduct() {
#if defined(HWCAP2_I8MM)
  return (getauxval(AT_HWCAP2) & HWCAP2_I8MM) != 0;
#else
  return false;
#endif
}

std::vector<InstructionSet> InstructionSets() {
  std::vector<InstructionSet> sets;
  if (HasMatrixProduct()) {
    sets.push_back({"neon-i8mm", NeonMatrixRoutines()});
  }
  if (HasDotProduct()) {
    sets.push_back({"neon-dot", NeonDotRoutines()});
  }
  sets.push_back({"neon", NeonRoutines()});
  return sets;
}

#else

std::vector<InstructionSet> InstructionSets() {
  return {};
}

#endif

InstructionSet ChooseInstructionSet(const std::string& setting) {
  if (setting == "off") {
    throw Declined("TESSERACT_OPENCL_NATIVE turns it off");
  }
  const bool any = setting.empty() || setting == "auto";
  std::string choices = "auto, off";
  for (const InstructionSet& set : InstructionSets()) {
    if (any || setting == set.name) {
      return set;
    }
    choices.append(", ").append(set.name);
  }
  if (any) {
    throw Declined("it has no code for this processor");
  }
  throw Failure("TESSERACT_OPENCL_NATIVE is " + setting + ", but here it can be " + choices);
}

}  // namespace tessocl::native
