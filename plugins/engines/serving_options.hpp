// What SGLang's or vLLM's client was asked to do, by its Namespace(...) line or its command line.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "tokgate/engines/serving_checks.hpp"
#include "tokgate/settings.hpp"

namespace tokgate::sdk::serving {

enum class Client { sglang, vllm };

class Options {
 public:
  /// `settings` must outlive it.
  Options(const Settings& settings, std::string arguments)
      : settings_(&settings), arguments_(std::move(arguments)) {
    std::replace(arguments_.begin(), arguments_.end(), '_', '-');
  }

  /// By its name in the Namespace; empty if it isn't given.
  std::string_view operator[](std::string_view key) const {
    if (settings_->line != 0) return (*settings_)[key] == "None" ? "" : (*settings_)[key];
    // argparse accepts abbreviated flags, such as --num-prompt.
    const std::string flag = flag_of(key);
    const std::string_view value = flag_in(arguments_, flag);
    return value.empty() ? flag_in(arguments_, flag.substr(0, flag.size() - 1)) : value;
  }

  double number(std::string_view key, double otherwise = not_measured) const {
    return (*this)[key].empty() ? otherwise : Cell{(*this)[key]}.number();
  }

  bool is_on(std::string_view key) const {
    if (settings_->line != 0) return (*settings_)[key] == "True";
    return contains(" " + arguments_ + " ", " " + flag_of(key) + " ");
  }

 private:
  static std::string flag_of(std::string_view key) { return "--" + join(split(key, "_"), "-"); }

  const Settings* settings_;
  std::string arguments_;
};

/// not_measured where the options don't settle it.
inline double requests_asked(const Options& options) {
  const std::string_view dataset = options["dataset_name"];
  // With these, the dataset sets the number of requests.
  if (options.is_on("no_oversample") ||
      is_among(dataset, {"generated-shared-prefix", "mooncake", "mmmu", "random-rerank"}))
    return not_measured;
  const double prompts = parse_count(options["num_prompts"]).value_or(not_measured);
  const double batch =
      is_among(dataset, {"", "random"}) ? options.number("random_batch_size", 1) : 1;
  return std::ceil(prompts / std::max(batch, 1.0));
}

inline bool ignores_eos(const Options& options, Client client) {
  // An extra request body may override the length or ignore_eos.
  if (!options["extra_request_body"].empty() || !options["extra_body"].empty()) return false;
  return client == Client::sglang ? !options.is_on("disable_ignore_eos")
                                  : options.is_on("ignore_eos");
}

/// Checks the output of a run that ignores EOS against the lengths that it asked for.
inline void check_output(const Result& result, const Options& options, Client client, double tokens,
                         double requests) {
  const bool is_sglang = client == Client::sglang;
  // Until spring 2025 vLLM had this option, counted the text itself, and drew lengths like SGLang.
  const bool is_early = !is_sglang && !options["best_of"].empty();
  std::string dataset = join(split(options["dataset_name"], "-"), "_");
  if (dataset.empty()) dataset = is_sglang ? "sharegpt" : "random";
  if (dataset.starts_with("random") || dataset == "image") dataset = "random";
  if (dataset == "generated_shared_prefix") dataset = "gsp";
  const double length = options.number("output_len", options.number(dataset + "_output_len"));
  const double ratio = options.number(dataset + "_range_ratio", dataset == "random" ? 0 : 1);
  double share = min_mean(ratio, 1, requests);
  if (!is_sglang && !is_early) {
    // vLLM now draws around the length, but forks of its early client still draw below it.
    share =
        ratio == 0 ? 1 : std::min(share, ratio < 1 ? min_mean(1 - ratio, 1 + ratio, requests) : 1);
  }
  check_output_length(result, tokens / requests, share * length,
                      is_early ? min_share_by_client : min_share_by_server);
}

}  // namespace tokgate::sdk::serving
