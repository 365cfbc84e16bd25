// Input that a plugin's author didn't think of. Each is named after how it was made.
#pragma once

#include <functional>
#include <vector>

#include "verify/verify.hpp"

namespace tokgate {

using SampleSink = std::function<void(const Sample&)>;

/// Its beginnings and its ends: all of them if they come to about that many bytes, else a spread.
void cut_versions(const Sample& sample, std::size_t bytes_to_read, const SampleSink& sink);

/// With other numbers, and its lines in another order.
void garbled_versions(const Sample& sample, const SampleSink& sink);

/// Its beginning, with other figures.
Sample another_run(const Sample& sample);

/// No benchmark prints these.
std::vector<Sample> foreign_inputs();

/// Lines that reach the plugin and mean nothing.
std::vector<Sample> marker_inputs(const Plugin& plugin);

/// Results with no figure, and with every known metric at awkward values.
std::vector<Result> odd_results(const Catalog& metrics);

}  // namespace tokgate
