#include "model/limit.hpp"

#include <fmt/format.h>

namespace tokgate {

std::string to_text(const Limit& limit) {
  const std::string_view name =
      limit_names.at(static_cast<std::size_t>(limit.is_drift ? LimitKind::max_drift : limit.kind));
  return limit.is_share ? fmt::format("{} {:.6g}%", name, 100 * limit.amount)
                        : fmt::format("{} {:.12g}", name, limit.amount);
}

}  // namespace tokgate
