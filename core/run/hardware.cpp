#include "run/hardware.hpp"

#include <sys/utsname.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include "base/text.hpp"
#include "process/spawn.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

// Empty if the program isn't there, or fails.
std::string answer_of(std::vector<std::string> words) {
  try {
    const Captured answer = capture(std::move(words), {}, {.environment = {{"LC_ALL", "C"}}});
    return answer.succeeded ? answer.out : "";
  } catch (const Error&) {
    return {};
  }
}

std::string first_line_of(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return std::string(sdk::trim(line));
}

Names nvidia_gpus() {
  std::vector<std::string> query{"nvidia-smi", "--query-gpu=name", "--format=csv,noheader"};
  // nvidia-smi ignores that variable, and can't select a MIG instance.
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    if (sdk::is_among(visible, {"", "-1"})) return {};
    if (!sdk::contains(visible, "MIG-")) query.push_back(std::string("--id=") + visible);
  }
  const std::string listing = answer_of(query);
  Names names;
  for (const std::string_view line : sdk::split(listing, "\n")) names.emplace(line);
  names.erase("");
  return names;
}

// Only server cards have a product name.
Names amd_gpus() {
  Names names;
  std::error_code error;
  for (fs::directory_iterator entry("/sys/bus/pci/drivers/amdgpu", error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string device = first_line_of(entry->path() / "device");
    const std::string name = first_line_of(entry->path() / "product_name");
    if (!device.empty()) names.insert(name.empty() ? "AMD GPU " + device : name);
  }
  return names;
}

std::string cpu_name() {
#ifdef __APPLE__
  const std::string listing = answer_of({"sysctl", "-n", "machdep.cpu.brand_string"});
#else
  // /proc/cpuinfo has no names for Arm processors.
  const std::string listing(sdk::after(answer_of({"lscpu"}), "Model name:"));
#endif
  const std::string_view name = sdk::before(listing, "\n");
  if (!name.empty()) return std::string(name);
  utsname system{};
  ::uname(&system);
  return system.machine;
}

}  // namespace

Fields detect_hardware() {
  Names gpus = nvidia_gpus();
  if (gpus.empty()) gpus = amd_gpus();
  if (gpus.empty()) return {{"cpu", cpu_name()}};
  return {{"gpu", sdk::join(gpus, ", ")}};
}

}  // namespace tokgate
