#include "run/outputs.hpp"

#include "base/ranges.hpp"
#include "host/fault.hpp"
#include "read/read.hpp"

namespace tokgate {
namespace {

// A tool may say another thing under the same name, such as `model`. Both tell cases apart.
void add_dimensions(Result& result, const Fields& added) {
  Fields& own = result.id.dimensions;
  for (const auto& [key, value] : added) {
    std::string& present = own.add(key, value);
    if (present != value) own["reported_" + key] = std::exchange(present, value);
    result.unnamed = false;
  }
}

}  // namespace

Reading read_output(const Session& session, const Output& output) {
  try {
    // A script may exit with 0 although its benchmark died.
    if (const std::uint64_t line =
            output.has_log_apart ? fatal_line_in(output.log, session.plugins()) : 0)
      throw Error({output.log, line}, "a program crashed here, so its results can't be trusted",
                  "read that log. If the command ends a server with `kill -9`, keep the shell's "
                  "notice out of its output");
    Reading reading = session.read_files({output.results}, output.log);
    if (reading.results.empty())
      throw Error({output.results}, "there is no benchmark result in here",
                  "have the command print its results, or write them into $TOKGATE_OUT");
    const Fields added = dimensions_of(*output.cell);
    for (Result& result : reading.results) add_dimensions(result, added);
    return reading;
  } catch (const PluginFault&) {
    throw;
  } catch (const Error& error) {
    throw CommandError(error, output.log, output.side, output.cell->folder);
  }
}

void append(Reading& all, const Reading& more) {
  append_range(all.results, more.results);
  append_range(all.warnings, more.warnings);
  all.sets_formats = all.sets_formats || more.sets_formats;
}

}  // namespace tokgate
