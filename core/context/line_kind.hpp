// What a line that no plugin claimed looks like, taken alone.
#pragma once

#include <string_view>

#include "context/tool_words.hpp"

namespace tokgate {

enum class LineKind {
  gap,      ///< Blank, a rule, a code fence, or a caption such as "Output:" that names nothing.
  log,      ///< Printed by a program.
  shell,    ///< Typed at a shell, or the start of a CI step.
  prose,    ///< Sentences, by a person or a model.
  phrase,   ///< A title, if it stands alone above a run.
  lead_in,  ///< A phrase that ends with a colon.
  tagged,   ///< "baseline: fa off": a title after a blank line, and a log line elsewhere.
  heading,
};

struct ClassifiedLine {
  LineKind kind;
  std::string_view title{};
  int level = 0;  ///< Of a heading; 1 is the outermost.
};

ClassifiedLine classify(std::string_view text, const ToolWords& tools);
/// Whether it starts with a time stamp, and so is of the kind `log`. A fast path ahead of classify.
bool is_stamped_log(std::string_view text);

/// Whether it has a number with a rate or a short time as its unit, before or behind it.
bool has_figure(std::string_view text);

/// The same for a number with decimals and its unit behind it, which a title seldom has.
bool has_measurement(std::string_view text);

/// Such as "metrics.json" or "load/c4": one word that a model is unlikely to answer with.
bool is_name(std::string_view title);

}  // namespace tokgate
