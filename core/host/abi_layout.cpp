// Compiled plugins depend on these offsets and numbers. Fields may be added at the end, and nowhere
// else.

#include "tokgate/plugin.h"

static_assert(TOKGATE_ABI_MAJOR == 1);
static_assert(TOKGATE_OK == 0 && TOKGATE_CLAIMED == 1 && TOKGATE_AWAKE == 2 && TOKGATE_FAULT == -1);
static_assert(TOKGATE_BETTER_UNKNOWN == 0 && TOKGATE_BETTER_HIGHER == 1 &&
              TOKGATE_BETTER_LOWER == 2);
static_assert(TOKGATE_VALUE_NULL == 0 && TOKGATE_VALUE_BOOLEAN == 1 && TOKGATE_VALUE_NUMBER == 2 &&
              TOKGATE_VALUE_STRING == 3 && TOKGATE_VALUE_ARRAY == 4 && TOKGATE_VALUE_OBJECT == 5);
static_assert(TOKGATE_PIECE_LINE == 1 && TOKGATE_PIECE_HEADER == 2 && TOKGATE_PIECE_ROW == 4 &&
              TOKGATE_PIECE_JSON == 8 && TOKGATE_PIECE_RAGGED_ROW == 16);
static_assert(TOKGATE_PIECE_UNTERMINATED == 1 && TOKGATE_PIECE_IN_ARRAY == 2);
static_assert(TOKGATE_RESULT_UNNAMED == 1 && TOKGATE_RESULT_COMPLETE == 2);
static_assert(TOKGATE_SET_DIMENSION == 1 && TOKGATE_SET_ENVIRONMENT == 2 &&
              TOKGATE_SET_FORMAT == 3 && TOKGATE_SET_INVALID == 4 && TOKGATE_SET_UNPRINTED == 5);
static_assert(TOKGATE_METRIC_POSITIVE == 1 && TOKGATE_METRIC_WORK_SENT == 2 &&
              TOKGATE_METRIC_WORK_RETURNED == 4);

#if UINTPTR_MAX == UINT64_MAX
#define AT(type, field, offset) static_assert(offsetof(type, field) == (offset))

// It travels by value, so it can never grow.
static_assert(sizeof(tokgate_text) == 16);
static_assert(sizeof(tokgate_word) == 16 && offsetof(tokgate_word, glob) == 8);
AT(tokgate_text, data, 0);
AT(tokgate_text, size, 8);

AT(tokgate_host, size, 0);
AT(tokgate_host, abi_major, 4);
AT(tokgate_host, abi_minor, 6);
AT(tokgate_host, context, 8);
AT(tokgate_host, table, 16);
AT(tokgate_host, fault, 24);
AT(tokgate_host, plugin, 32);

AT(tokgate_value, size, 0);
AT(tokgate_value, kind, 4);
AT(tokgate_value, line, 8);
AT(tokgate_value, key, 16);
AT(tokgate_value, text, 32);
AT(tokgate_value, number, 48);
AT(tokgate_value, first, 56);
AT(tokgate_value, next, 64);

AT(tokgate_piece, size, 0);
AT(tokgate_piece, kind, 4);
AT(tokgate_piece, flags, 8);
AT(tokgate_piece, line, 16);
AT(tokgate_piece, text, 24);
AT(tokgate_piece, value, 40);

AT(tokgate_measurement, size, 0);
AT(tokgate_measurement, better, 4);
AT(tokgate_measurement, line, 8);
AT(tokgate_measurement, metric, 16);
AT(tokgate_measurement, unit, 32);
AT(tokgate_measurement, value, 48);
AT(tokgate_measurement, stddev, 56);
AT(tokgate_measurement, n, 64);
AT(tokgate_measurement, samples, 72);
AT(tokgate_measurement, sample_count, 80);

AT(tokgate_output_v1, size, 0);
AT(tokgate_output_v1, begin, 8);
AT(tokgate_output_v1, set, 16);
AT(tokgate_output_v1, sample, 24);
AT(tokgate_output_v1, measure, 32);
AT(tokgate_output_v1, point, 40);
AT(tokgate_output_v1, warn, 48);
AT(tokgate_output_v1, reject, 56);
AT(tokgate_output_v1, section, 64);
AT(tokgate_output_v1, previous_result, 72);
AT(tokgate_output_v1, arguments, 80);
AT(tokgate_output_v1, generated_text, 88);
AT(tokgate_output_v1, note, 96);
AT(tokgate_output_v1, answer, 104);
AT(tokgate_output_v1, batch, 112);
AT(tokgate_output_v1, file_name, 120);

AT(tokgate_answer, size, 0);
AT(tokgate_answer, flags, 4);
AT(tokgate_answer, line, 8);
AT(tokgate_answer, position, 16);
AT(tokgate_answer, text, 24);
AT(tokgate_answer, prompt, 40);
AT(tokgate_answer, tokens, 56);

AT(tokgate_tally_v1, size, 0);
AT(tokgate_tally_v1, put, 8);

AT(tokgate_listener, size, 0);
AT(tokgate_listener, open, 8);
AT(tokgate_listener, hear, 16);
AT(tokgate_listener, finish, 24);
AT(tokgate_listener, close, 32);

AT(tokgate_format, size, 0);
AT(tokgate_format, pieces, 4);
AT(tokgate_format, markers, 8);
AT(tokgate_format, programs, 16);
AT(tokgate_format, open, 24);
AT(tokgate_format, read, 32);
AT(tokgate_format, finish, 40);
AT(tokgate_format, close, 48);
AT(tokgate_format, metric_names, 56);
AT(tokgate_format, engine_settings, 64);
AT(tokgate_format, words, 72);

AT(tokgate_metric, size, 0);
AT(tokgate_metric, better, 4);
AT(tokgate_metric, flags, 8);
AT(tokgate_metric, name, 16);
AT(tokgate_metric, unit, 24);
AT(tokgate_metric, summary, 32);

AT(tokgate_results_v1, size, 0);
AT(tokgate_results_v1, count, 8);
AT(tokgate_results_v1, format, 16);
AT(tokgate_results_v1, file, 24);
AT(tokgate_results_v1, dimension, 32);
AT(tokgate_results_v1, measurement, 40);
AT(tokgate_results_v1, curve, 48);
AT(tokgate_results_v1, put, 56);

AT(tokgate_definition_v1, size, 0);
AT(tokgate_definition_v1, reject, 8);

AT(tokgate_plugin, size, 0);
AT(tokgate_plugin, abi_major, 4);
AT(tokgate_plugin, abi_minor, 6);
AT(tokgate_plugin, id, 8);
AT(tokgate_plugin, version, 16);
AT(tokgate_plugin, summary, 24);
AT(tokgate_plugin, format, 32);
AT(tokgate_plugin, metrics, 40);
AT(tokgate_plugin, derive, 48);
AT(tokgate_plugin, definition_key, 56);
AT(tokgate_plugin, define, 64);
AT(tokgate_plugin, listener, 72);
#endif
