// SPDX-License-Identifier: Apache-2.0
//
// Everything that the module needs from the operating system beyond standard C++.

#ifndef TESSOCL_RUNTIME_OS_H_
#define TESSOCL_RUNTIME_OS_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/settings.h"

namespace tessocl::os {

long ProcessId();

// The absolute path of the program or library that has this code.
std::filesystem::path OwnFile();

// The user's directory for caches; empty if there is none.
std::filesystem::path CacheHome();

// A place of this user's among the temporary files, which need not exist; empty if there is none.
std::filesystem::path SpareDirectory();

// The host's name, and on Windows its list of drivers.
std::string HostIdentity();

// Where the files that name the drivers are; empty if the system has none.
std::filesystem::path VendorDirectory();

// From the system's OpenCL library, or from one that is preloaded. Throws NoOpenCl.
void* OpenClFunction(const char* name);

// Empty if the library can be loaded.
std::string WhyUnloadable(const std::string& library);

// The most that a new file in or under the directory could hold. No limit if none can be made there
// at all, since that fails cleanly.
uint64_t BytesToWrite(const std::filesystem::path& directory);

// Moves a new descriptor from 0, 1 or 2, where it would get a closed standard stream's text.
int AboveStandardStreams(int descriptor);

// Creates the directory if it is missing. False unless it is this user's and no other can write it.
bool EnsurePrivateDirectory(const std::filesystem::path& path);

// Nothing unless this is a regular file of at most `limit` bytes that only this user can write.
std::optional<std::string> ReadPrivateFile(const std::filesystem::path& path, size_t limit);

// Creates a file that only this user can open. False if it exists or cannot be written whole.
bool WritePrivateFile(const std::filesystem::path& path, std::string_view content);

// Appends in one write, so that the lines of several processes do not mix.
bool AppendToFile(const std::filesystem::path& path, std::string_view content);

// Holds a lock on that file until it is destroyed, or this process ends. Null if another has the
// lock, or the file cannot be made.
std::shared_ptr<void> TryLock(const std::filesystem::path& path);

// Runs `work` on a detached thread that takes none of the program's signals and has the default
// floating-point state.
void StartThread(std::function<void()> work);

}  // namespace tessocl::os

#endif  // TESSOCL_RUNTIME_OS_H_
