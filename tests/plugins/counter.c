/* A format in plain C, for lines such as "counter: 12.5 tok/s", with a metric derived from it. It
 * uses nothing that ABI 1.1 lacks, and all of that ABI's structs. Macros change its descriptor. */
#include <math.h>
#include <stdlib.h>

#include "tokgate/plugin.h"

#define TEXT(literal) ((tokgate_text){literal, sizeof(literal) - 1})

static void* open_reader(const tokgate_host* host) { return (void*)host; }

static int32_t read_piece(void* reader, const tokgate_piece* piece) {
  const tokgate_host* host = reader;
  const tokgate_output_v1* out = host->table(host, TOKGATE_OUTPUT_V1);
  if (piece->kind == TOKGATE_PIECE_JSON) {
    const tokgate_value* first = piece->value->first;
    if (first == NULL || first->key.size != 7 || first->key.data[0] != 'c') return TOKGATE_OK;
    const tokgate_measurement rate = {.size = sizeof(tokgate_measurement),
                                      .metric = TEXT("decode_tps"),
                                      .value = first->number,
                                      .stddev = 0.5,
                                      .n = 4};
    const uint64_t result = out->begin(host, piece->line, 0);
    out->set(host, result, TOKGATE_SET_DIMENSION, TEXT("from"), first->key);
    out->measure(host, result, &rate);
    return TOKGATE_CLAIMED;
  }
  char line[64] = {0};
  for (size_t i = 0; i < piece->text.size && i + 1 < sizeof line; ++i)
    line[i] = piece->text.data[i];
  out->sample(host, out->begin(host, piece->line, 0), TEXT("decode_tps"),
              strtod(line + sizeof "counter:", NULL), piece->line);
  return TOKGATE_CLAIMED;
}

static int32_t derive(const tokgate_host* host) {
  const tokgate_results_v1* results = host->table(host, TOKGATE_RESULTS_V1);
  for (size_t i = 0; i < results->count(host); ++i) {
    tokgate_measurement figures = {.size = sizeof(tokgate_measurement)};
    if (!results->measurement(host, i, TEXT("decode_tps"), &figures)) continue;
    const tokgate_measurement doubled = {.size = sizeof(tokgate_measurement),
                                         .metric = TEXT("doubled"),
                                         .value = 2 * figures.value,
                                         .stddev = NAN};
    results->put(host, i, &doubled);
  }
  return TOKGATE_OK;
}

static const char* const markers[] = {"counter: ", NULL};

static const tokgate_metric doubled = {
    .size = sizeof(tokgate_metric), .name = "doubled", .unit = "halves"};
static const tokgate_metric* const metrics[] = {&doubled, NULL};

#ifdef NEWER_ABI
#define ABI_MAJOR (TOKGATE_ABI_MAJOR + 1)
#else
#define ABI_MAJOR TOKGATE_ABI_MAJOR
#endif

/* As a later SDK might build it, the rest is part of the struct. Otherwise it is what happens to
 * lie behind it, where a later host has fields. Either way no host may follow those pointers. */
#ifdef LONGER
#define SIZE(whole) sizeof(whole)
#else
#define SIZE(whole) sizeof((whole).known)
#endif

static const struct {
  tokgate_format known;
  uintptr_t rest[4];
} format = {{.size = SIZE(format),
             .pieces = TOKGATE_PIECE_LINE | TOKGATE_PIECE_JSON,
             .markers = markers,
             .open = open_reader,
             .read = read_piece},
            {1, 1, 1, 1}};

static const struct {
  tokgate_plugin known;
  uintptr_t rest[4];
} plugin = {{.size = SIZE(plugin),
             .abi_major = ABI_MAJOR,
             .id = "counter",
             .version = "1.0",
             .format = &format.known,
             .metrics = metrics,
             .derive = derive},
            {1, 1, 1, 1}};

#ifdef NO_ENTRY
TOKGATE_EXPORT const tokgate_plugin* another_name(void) { return &plugin.known; }
#else
const tokgate_plugin* tokgate_plugin_entry(void) { return &plugin.known; }
#endif
