// Compiled plugins depend on these offsets. Fields may be added at the end, and nowhere else.
#include <cstddef>

#include "tokgate/plugin.h"

#if UINTPTR_MAX == UINT64_MAX
static_assert(sizeof(tokgate_text) == 16);
static_assert(offsetof(tokgate_host, context) == 8 && offsetof(tokgate_host, fault) == 24);
static_assert(offsetof(tokgate_value, key) == 16 && offsetof(tokgate_value, number) == 48 &&
              offsetof(tokgate_value, next) == 64);
static_assert(offsetof(tokgate_piece, line) == 16 && offsetof(tokgate_piece, value) == 40);
static_assert(offsetof(tokgate_measurement, metric) == 16 &&
              offsetof(tokgate_measurement, value) == 48 &&
              offsetof(tokgate_measurement, sample_count) == 80);
static_assert(offsetof(tokgate_output_v1, begin) == 8 && offsetof(tokgate_output_v1, warn) == 48 &&
              offsetof(tokgate_output_v1, generated_text) == 88);
static_assert(offsetof(tokgate_format, markers) == 8 && offsetof(tokgate_format, close) == 48);
static_assert(offsetof(tokgate_metric, name) == 16 && offsetof(tokgate_metric, summary) == 32);
static_assert(offsetof(tokgate_results_v1, count) == 8 && offsetof(tokgate_results_v1, put) == 56);
static_assert(offsetof(tokgate_plugin, id) == 8 && offsetof(tokgate_plugin, format) == 32 &&
              offsetof(tokgate_plugin, derive) == 48);
#endif
