// Turns the reasons of findings, and the notes of a report, into sentences. Nothing reads them
// back.
#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"

namespace tokgate {

Worded in_words(const Finding& finding);

std::string note_text(const Note& note);

/// Its notes, and one on how large a change it could have caught, where that is well above a limit.
std::vector<std::string> note_texts(const Report& report);

}  // namespace tokgate
