#pragma once

namespace tokgate {

/// Sets up the allocator for a short process, in which fresh pages from the kernel cost more than
/// parsing does. It does nothing but with glibc.
void tune_heap();

}  // namespace tokgate
