// What llama.cpp and its forks print while they start, for the plugins of all their tools.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tokgate/crash.hpp"
#include "tokgate/format.hpp"

namespace tokgate::sdk {

class LlamaLog {
 public:
  static constexpr std::array markers{
      "Log start",     "build: ",         "build = ",         "build_info: ",    "build info",
      "build      : ", "model      : ",   "Loading model...", "Device ",         "ggml_vulkan: ",
      " MiB free",     "loading model '", "system_info: ",    "loaded meta data"};

  static constexpr auto abort_markers =
      concat(crash_markers, std::array{"GGML_ASSERT", "CUDA error", "ROCm error"});

  explicit LlamaLog(Output out) : out_(out) {}

  static bool is_abort(std::string_view text) {
    return is_crash(text) || contains(text, ": GGML_ASSERT(") ||
           text.starts_with("GGML_ASSERT: ") || contains(text, "CUDA error: ") ||
           contains(text, "ROCm error: ");
  }

  /// Takes in a start-up line, and says whether it was one.
  bool read(const Line& line) {
    const std::string_view text = line.text;
    if (const std::string_view path = model_path(text); !path.empty()) {
      start(line, false);
      // A second model is a draft model.
      if (facts_.model.empty()) facts_.model = file_name(path);
    } else if (const auto device = gpu(text); !device.name.empty()) {
      start(line, device.first && !facts_.gpus.empty());
      facts_.gpus.emplace_back(device.name);
    } else if (const std::string_view hash = build(text); !hash.empty()) {
      start(line, !facts_.build.empty());
      facts_.build = hash;
    } else if (contains(text, "- CPU ") && contains(text, " MiB free)")) {
      start(line, !facts_.cpu.empty());
      const std::string_view name = after(after(text, "- CPU "), ":");
      facts_.cpu = trim(name.substr(0, name.rfind('(')));
    } else if (const std::string_view name = backend_device(text); !name.empty()) {
      start(line, false);
      facts_.devices.emplace(name);
    } else if (text == "Log start" || text.starts_with("Loading model...") ||
               contains(text, "system_info: n_threads")) {
      start(line, text == "Log start");
    } else {
      return false;
    }
    return true;
  }

  /// The line at which the latest process started, or 0.
  std::uint64_t start_line() const { return start_line_; }
  /// Whether no result, of any format, has followed that start yet.
  bool is_fresh() const { return start_line_ > out_.previous_result(); }
  const std::string& model() const { return facts_.model; }

  /// Call before the first result of a process, at `line`. A start-up that belongs to a run under
  /// another title or command says nothing about this one.
  void settle(std::uint64_t line) {
    if (!is_fresh() && out_.section(line) != out_.section(last_line_)) facts_ = {};
  }

  void describe(const Result& result) const {
    result.environment("build", facts_.build);
    result.environment("cpu", facts_.cpu);
    result.environment("gpu",
                       facts_.gpus.empty() ? join(facts_.devices, ", ") : join(facts_.gpus, ", "));
  }

 private:
  struct Facts {
    std::string model;
    std::string build;
    std::string cpu;
    std::vector<std::string> gpus;
    std::set<std::string> devices;  ///< For a backend that lists no GPU itself, such as Metal.
  };
  struct Device {
    std::string_view name;
    bool first = false;
  };

  // A fact that comes again shows a new process, also where the last one died without a result.
  void start(const Line& line, bool repeated) {
    last_line_ = line.number;
    if (is_fresh() && !repeated) return;
    facts_ = {};
    start_line_ = line.number;
  }

  static std::string_view model_path(std::string_view text) {
    if (text.starts_with("model      : ")) return after(text, ":");
    if (contains(text, "loading model '")) return before(after(text, "loading model '"), "'");
    return before(after(after(text, "loaded meta data"), " tensors from "), " (version");
  }

  static Device gpu(std::string_view text) {
    if (const auto cuda = scan<1>(text, "Device {}:"); cuda && contains(text, "VMM:")) {
      return {before(after(after(text, "Device "), ":"), ","), (*cuda)[0] == "0"};
    }
    if (const auto vulkan = scan<1>(text, "ggml_vulkan: {} =")) {
      // The last bracket names the driver, not the device.
      const std::string_view name = before(after(text, "="), "|");
      return {name.substr(0, name.rfind(" (")), (*vulkan)[0] == "0"};
    }
    return {};
  }

  // "using device MTL0 (Apple M2) (unknown id) - 9 MiB free", "- CUDA0 : L4 (9 MiB, 8 MiB free)"
  static std::string_view backend_device(std::string_view text) {
    if (!contains(text, " MiB free") || contains(text, "RPC") || contains(text, "BLAS")) return {};
    if (!contains(text, "using device ")) {
      const std::string_view name = after(after(text, "- "), ":");
      return scan<2>(name, "({} MiB, {} MiB free)") ? trim(name.substr(0, name.rfind('('))) : "";
    }
    const std::string_view rest = after(after(text, "using device "), "(");
    int depth = 1;
    for (std::size_t i = 0; i < rest.size(); ++i) {
      if (rest[i] == '(') ++depth;
      if (rest[i] == ')' && --depth == 0) return rest.substr(0, i);
    }
    return {};
  }

  static std::string_view build(std::string_view text) {
    if (text.starts_with("build      : b")) return after(text, "-");
    // llama-bench's footer has hash and number the other way round, and doesn't match here.
    if (scan<1>(text, "main: build = {} (") ||
        (scan<1>(text, "build: {} (") && contains(text, ") with "))) {
      return before(after(text, "("), ")");
    }
    if (contains(text, "build info")) return before(after(text, "commit=\""), "\"");
    return after(after(text, "build_info: b"), "-");
  }

  Output out_;
  Facts facts_;
  std::uint64_t start_line_ = 0;
  std::uint64_t last_line_ = 0;
};

}  // namespace tokgate::sdk
