#pragma once

#include <string>

namespace tokgate::test {

/// A GGUF file of a llama model with seeded random weights, whose tokens are single bytes.
std::string tiny_model();

}  // namespace tokgate::test
