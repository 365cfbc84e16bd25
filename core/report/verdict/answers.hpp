// How findings and notes about a run's answers are worded.
#pragma once

#include <string>

#include "model/finding.hpp"

namespace tokgate {

/// Rewords a finding that has evidence from its answers.
void tell_of_answers(const Finding& finding, Worded& words);

std::string to_text(const NoText& note);
std::string to_text(const AgreementUnknown& note);

}  // namespace tokgate
