#pragma once

#include <string>

namespace tokgate::test {

/// A GGUF file of a llama model with seeded random weights, whose tokens are single bytes.
/// `damaged` makes one of them NaN, as a faulty conversion does.
std::string tiny_model(bool damaged = false);

}  // namespace tokgate::test
