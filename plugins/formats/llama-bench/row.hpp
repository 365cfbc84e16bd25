// One row of llama-bench, in the same words whichever layout it came from.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "tokgate/engines/llama_settings.hpp"
#include "tokgate/settings.hpp"

namespace llama_bench {

using namespace tokgate::sdk;

/// A row has a few, and a log may have very many rows, so this is no tree. The keys are borrowed.
struct Facts : std::vector<std::pair<std::string_view, std::string>> {
  using vector::vector;

  std::string& operator[](std::string_view key) {
    constexpr std::size_t usual = 5;
    if (empty()) reserve(usual);
    const auto found =
        std::find_if(begin(), end(), [&](const value_type& fact) { return fact.first == key; });
    return (found == end() ? emplace_back(key, "") : *found).second;
  }
};

struct Row {
  Facts dimensions;
  Facts environment;
  const char* metric = nullptr;  ///< Null if the test is of no known form.
};

// pp512, tg 128, pp512+tg128, each perhaps with "@ d4096"; and ik's tg64@pp512, which is
// generation alone after a prompt that isn't timed.
inline void read_test(Row& row, std::string text) {
  std::erase(text, ' ');
  const std::string_view name = before(text, "@");
  std::string_view depth = "0";
  if (contains(text, "@")) depth = contains(text, "@d") ? after(text, "@d") : after(text, "@pp");
  if (!parse_plain(depth)) return;
  const auto is_phase = [](std::string_view part, std::string_view phase) {
    return part.starts_with(phase) && parse_plain(part.substr(phase.size()));
  };
  if (is_phase(name, "pp")) row.metric = "prefill_tps";
  if (is_phase(name, "tg")) row.metric = "decode_tps";
  if (is_phase(before(name, "+"), "pp") && is_phase(after(name, "+"), "tg"))
    row.metric = "mixed_tps";
  row.dimensions["test"] = name;
  row.dimensions["depth"] = depth;
}

inline std::string two_decimals(double value) {
  std::array<char, 400> text{};
  return {text.data(),
          static_cast<std::size_t>(std::snprintf(text.data(), text.size(), "%.2f", value))};
}

inline void read_setting(Row& row, Value cell) {
  const std::string_view name = llama_setting_name(cell.key());
  std::string value = setting_text(cell.text());
  if (name.empty() || value.empty() || is_llama_memory(name)) return;
  if (name == "model" || name == "model_type") {
    // Builds of 2023 said "llama 7B mostly Q4_0".
    if (const std::size_t at = value.find(" mostly "); at != std::string::npos) value.erase(at, 7);
    row.dimensions["model"] = std::move(value);
  } else if (name == "f16_kv") {
    for (const char* cache : {"type_k", "type_v"})
      row.dimensions[cache] = value == "1" ? "f16" : "f32";
  } else if (name == "ts") {
    // A locale or a spreadsheet may have rewritten its numbers.
    std::vector<std::string> shares;
    for (const std::string_view share : split(cell.text(), "/"))
      shares.push_back(parse_number(share) ? two_decimals(Cell{share}.number())
                                           : std::string(share));
    row.dimensions[name] = join(shares, "/");
  } else {
    row.dimensions[name] = std::move(value);
  }
}

inline Row from_markdown(Value cells) {
  Row row;
  for (const Value cell : cells) {
    if (!is_among(cell.key(), {"t/s", "size", "params", "backend", "test"}))
      read_setting(row, cell);
  }
  read_test(row, std::string(cells["test"].text()));
  for (const char* key : {"backend", "size"}) row.environment[key] = cells[key].text();
  return row;
}

// Before November 2024, and in ik, there is a flag for each. The first that is set was printed.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 9> backend_flags{
    {{"cuda", "CUDA"},
     {"opencl", "OpenCL"},
     {"vulkan", "Vulkan"},
     {"kompute", "Kompute"},
     {"metal", "Metal"},
     {"sycl", "SYCL"},
     {"gpu_blas", "GPU BLAS"},
     {"blas", "BLAS"},
     {"rpc", "CPU+RPC"}}};

inline std::string_view backend_of(Value record) {
  if (record["backends"]) return record["backends"].text();
  for (const auto& flag : backend_flags) {
    if (setting_text(record[flag.first].text()) == "1") return flag.second;
  }
  return record["cuda"].exists() ? "CPU" : "";
}

// A shallow clone counts 1, and a source archive 0.
inline std::string build_number(std::string_view text) {
  const double number = parse_count(text).value_or(0);
  return number > 1 ? spell(number) : "";
}

inline Facts environment_of(Value record) {
  // A BLAS library is listed as a processor.
  std::vector<std::string_view> cpus = split(record["cpu_info"].text(), ",");
  std::erase_if(cpus, [](std::string_view name) {
    return is_among(name, {"Accelerate", "MKL", "OpenBLAS", "BLIS", "NVPL", "BLAS", "CPU"});
  });
  const double mib = record["model_size"].number() / (1 << 20);
  return {{"build", std::string(record["build_commit"].text())},
          {"build_number", build_number(record["build_number"].text())},
          {"date", std::string(record["test_time"].text())},
          {"cpu", join(cpus, ", ")},
          {"gpu", join(split(record["gpu_info"].text(), record["backends"] ? "," : "/"), ", ")},
          {"backend", std::string(backend_of(record))},
          {"model_file", std::string(file_name(record["model_filename"].text()))},
          {"size", !(mib > 0)   ? ""
                   : mib < 1024 ? two_decimals(mib) + " MiB"
                                : two_decimals(mib / 1024) + " GiB"}};
}

inline bool is_setting(std::string_view key) {
  const auto is_flag = [&](const auto& flag) { return flag.first == key; };
  for (const std::string_view start :
       {"build_", "avg_", "stddev_", "samples_", "test", "rpc", "time", "date", "Unnamed"}) {
    if (key.starts_with(start)) return false;
  }
  return std::none_of(backend_flags.begin(), backend_flags.end(), is_flag) &&
         !is_among(key, {"cpu_info", "gpu_info", "backends", "model_filename", "model_size",
                         "model_n_params", "n_prompt", "n_gen", "n_depth"});
}

/// From CSV, JSON or SQL.
inline Row from_record(Value record) {
  Row row{.dimensions = {}, .environment = environment_of(record)};
  for (const Value cell : record) {
    if (is_setting(cell.key())) read_setting(row, cell);
  }
  // Only ik's own label tells tg64@pp512 from pp512+tg64.
  std::string test(record["test"].text());
  if (test.empty()) {
    const double prompt = record["n_prompt"].number();
    const double generated = record["n_gen"].number();
    if (prompt != 0) test = "pp" + spell(prompt);
    if (generated != 0) test.append(prompt != 0 ? "+tg" : "tg").append(spell(generated));
    if (record["n_depth"]) test.append("@d").append(spell(record["n_depth"].number()));
  }
  const std::string depth = row.dimensions["depth"];
  read_test(row, test);
  // Only a whole record of an early build shows that there was no depth.
  if (!contains(test, "@") && !record["build_commit"].exists()) row.dimensions["depth"] = depth;
  return row;
}

}  // namespace llama_bench
