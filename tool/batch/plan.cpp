// SPDX-License-Identifier: Apache-2.0

#include "tool/batch/plan.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "runtime/paths.h"
#include "tool/base/errors.h"
#include "tool/base/run.h"
#include "tool/batch/source.h"
#include "tool/batch/store/workspace.h"

namespace tessocl::batch {
namespace {

namespace fs = std::filesystem;

// Eight bytes an entry, where a std::multiset of names would take a hundred.
class Digests {
 public:
  void Add(uint64_t digest) { digests_.push_back(digest); }
  void Sort() { std::sort(digests_.begin(), digests_.end()); }

  // These need it sorted.
  std::vector<uint64_t> Take() { return std::move(digests_); }

  size_t Count(uint64_t digest) const {
    const auto [first, last] = std::equal_range(digests_.begin(), digests_.end(), digest);
    return static_cast<size_t>(last - first);
  }

  // 0 if all differ.
  uint64_t Repeated() const {
    const auto repeated = std::adjacent_find(digests_.begin(), digests_.end());
    return repeated == digests_.end() ? 0 : *repeated;
  }

 private:
  std::vector<uint64_t> digests_;
};

std::string Folded(std::string_view text) {
  std::string name(text);
  for (char& letter : name) {
    letter = static_cast<char>(std::tolower(letter & 0xFF));
  }
  return name;
}

bool IsFile(const Input& input) {
  return input.facts.kind == FileFacts::Kind::kFile;
}

class Planner {
 public:
  Planner(const Options& options, const Recipe& recipe, const Journal& journal, Spool& found)
      : options_(options),
        recipe_(recipe),
        journal_(journal),
        found_(found),
        output_exists_(Examine(options.output).error == 0) {}

  Workload Fill(Spool& tasks) {
    ChooseInputs();
    Survey();
    Digests outputs;
    ForEach([&](Task& task) {
      const bool ours = Digest(task.input.name) % options_.shards + 1 == options_.shard;
      task.due = ~uint32_t{0};
      if (IsFile(task.input)) {
        const std::vector<FileFacts> present = Name(task);
        for (const std::string& extension : recipe_.extensions) {
          outputs.Add(Digest(task.base + extension));
        }
        if (ours && !options_.force && !options_.reread) {
          FindWhatIsDue(task, present);
        }
      }
      if (ours) {
        tasks.Add(task);
        workload_.files += task.due != 0 ? 1 : 0;
        workload_.bytes += task.due != 0 ? task.input.facts.size : 0;
      }
    });
    outputs.Sort();
    if (const uint64_t output = outputs.Repeated(); output != 0) {
      RefuseCollision(output);
    }
    tasks.Rewind();
    workload_.inputs = inputs_.Take();
    return std::move(workload_);
  }

 private:
  // Over the chosen inputs, or all before they are chosen.
  void ForEach(const std::function<void(Task&)>& visit) {
    found_.Rewind();
    Task task;
    for (size_t index = 0; found_.Next(task); ++index) {
      ThrowIfStopped();
      if (index >= chosen_.size() || chosen_[index]) {
        visit(task);
      }
    }
  }

  // Leaves out the second mention of a file, and the PDFs of earlier runs.
  void ChooseInputs() {
    const auto mention = [](const Task& task) {
      return Digest(task.input.name) ^ task.input.facts.identity;
    };
    Digests mentions;
    ForEach([&](const Task& task) { mentions.Add(mention(task)); });
    mentions.Sort();
    std::set<uint64_t> seen;
    std::vector<bool> chosen;
    ForEach([&](const Task& task) {
      const bool first = mentions.Count(mention(task)) == 1 || seen.insert(mention(task)).second;
      const bool own = first && IsOwnOutput(task.input);
      workload_.passed_over += own ? 1 : 0;
      chosen.push_back(first && !own);
    });
    chosen_ = std::move(chosen);
  }

  bool IsOwnOutput(const Input& input) {
    if (!output_exists_ || ExtensionOf(input.path) != ".pdf") {
      return false;
    }
    const fs::path path = AsPath(input.path);
    if (const fs::path folder = path.parent_path() / "."; folder != last_folder_) {
      std::error_code ignored;
      last_folder_ = folder;
      last_place_ = fs::relative(folder, AsPath(options_.output), ignored);
    }
    const auto history =
        journal_.History(AsGenericText((last_place_ / path.filename()).lexically_normal()));
    return std::any_of(history.begin(), history.end(), [&](const Journal::Record& record) {
      return record.size == static_cast<uint32_t>(input.facts.size);
    });
  }

  // The answer needs a file there, so the state's folder is made a little early.
  bool OutputIgnoresCase() {
    if (!ignores_case_) {
      const std::string state = Join(options_.output, kStateFolder);
      CreateFolders(state);
      ignores_case_ =
          Examine(state).identity == Examine(Join(options_.output, ".TESSERACT-OPENCL")).identity;
    }
    return *ignores_case_;
  }

  bool HasTwin(const std::string& stem) {
    return stems_.Count(Digest(stem)) > 1 ||
           (folded_stems_.Count(Digest(Folded(stem))) > 1 && OutputIgnoresCase());
  }

  void Survey() {
    std::string last_folder;
    ForEach([&](const Task& task) {
      if (!IsFile(task.input)) {
        return;
      }
      const std::string& name = task.input.name;
      stems_.Add(Digest(StemOf(name)));
      folded_stems_.Add(Digest(Folded(StemOf(name))));
      inputs_.Add(task.input.facts.identity);
      for (const Input& image : task.input.images) {
        inputs_.Add(image.facts.identity);
      }
      for (size_t end = 0; (end = name.find('/', end + 1)) != name.npos;) {
        if (!StartsWith(last_folder, name.substr(0, end + 1))) {
          folders_.Add(Digest(name.substr(0, end)));
        }
      }
      last_folder = name;
    });
    // A list of files is an input too, and so are the files of the options.
    std::vector<std::string> others = options_.lists;
    others.insert(others.end(), options_.passed.configs.begin(), options_.passed.configs.end());
    others.push_back(options_.passed.ValueOf("--user-words"));
    others.push_back(options_.passed.ValueOf("--user-patterns"));
    for (const std::string& other : others) {
      if (const FileFacts facts = Examine(other); facts.error == 0) {
        inputs_.Add(facts.identity);
      }
    }
    stems_.Sort();
    folded_stems_.Sort();
    inputs_.Sort();
    folders_.Sort();
  }

  // Sets the task's base. Returns what is at its outputs' places now.
  std::vector<FileFacts> Name(Task& task) {
    std::vector<FileFacts> present;
    task.base = StemOf(task.input.name);
    if (!HasTwin(task.base) && Obstacle(task.base, present).empty()) {
      return present;
    }
    task.base = task.input.name;
    if (const std::string obstacle = Obstacle(task.base, present); !obstacle.empty()) {
      throw WrongCall("the output of " + task.input.path + " would be " + obstacle +
                      "; rename one of them, or choose another folder for -o");
    }
    return present;
  }

  std::string Obstacle(const std::string& base, std::vector<FileFacts>& present) const {
    present.clear();
    for (const std::string& extension : recipe_.extensions) {
      const std::string path = Join(options_.output, base + extension);
      present.push_back(output_exists_ ? Examine(path) : FileFacts());
      if (folders_.Count(Digest(base + extension)) != 0) {
        return "the folder " + path;
      }
      if (present.back().kind == FileFacts::Kind::kFile &&
          inputs_.Count(present.back().identity) != 0) {
        return "the input " + path;
      }
    }
    return "";
  }

  void FindWhatIsDue(Task& task, const std::vector<FileFacts>& present) const {
    const Source source = SourceOf(options_, recipe_, task.input);
    task.due = 0;
    for (size_t index = 0; index < present.size(); ++index) {
      if (!source.IsCurrent(journal_.History(task.base + recipe_.extensions[index]),
                            present[index])) {
        task.due |= uint32_t{1} << index;
      }
    }
  }

  void RefuseCollision(uint64_t output) {
    std::vector<std::string> inputs;
    std::string path;
    ForEach([&](Task& task) {
      if (!IsFile(task.input) || inputs.size() >= 2) {
        return;
      }
      Name(task);
      for (const std::string& extension : recipe_.extensions) {
        if (Digest(task.base + extension) == output) {
          inputs.push_back(task.input.path);
          path = Join(options_.output, task.base + extension);
        }
      }
    });
    throw WrongCall(inputs.at(0) + " and " + inputs.at(1) + " would both give " + path +
                    "; rename one, or name a folder that holds both");
  }

  const Options& options_;
  const Recipe& recipe_;
  const Journal& journal_;
  Spool& found_;
  const bool output_exists_;

  std::vector<bool> chosen_;
  fs::path last_folder_;
  fs::path last_place_;  // Where that is, seen from the output folder.
  std::optional<bool> ignores_case_;
  Digests stems_;
  Digests folded_stems_;
  Digests inputs_;
  Digests folders_;
  Workload workload_;
};

}  // namespace

Workload Plan(const Options& options, const Recipe& recipe, const Journal& journal, Spool& found,
              Spool& tasks) {
  return Planner(options, recipe, journal, found).Fill(tasks);
}

}  // namespace tessocl::batch
