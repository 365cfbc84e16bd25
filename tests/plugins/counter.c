/* A format in plain C, for lines such as "counter: 12.5 tok/s". Macros make it misbehave. */
#include <stdlib.h>

#include "tokgate/plugin.h"

#define TEXT(literal) ((tokgate_text){literal, sizeof(literal) - 1})

static void* open_reader(const tokgate_host* host) { return (void*)host; }

static int32_t read_line(void* reader, const tokgate_piece* piece) {
  const tokgate_host* host = reader;
  const tokgate_output_v1* out = host->table(host, TOKGATE_OUTPUT_V1);
  char line[64] = {0};
  for (size_t i = 0; i < piece->text.size && i + 1 < sizeof line; ++i)
    line[i] = piece->text.data[i];
  uint64_t result = out->begin(host, piece->line, 0);
#ifdef BAD_HANDLE
  result += 7;
#endif
  out->sample(host, result, TEXT("decode_tps"), strtod(line + sizeof "counter:", NULL),
              piece->line);
#ifdef FAULT
  host->fault(host, TEXT("the counter is stuck"));
  return TOKGATE_FAULT;
#else
  return TOKGATE_CLAIMED;
#endif
}

static const char* const markers[] = {"counter: ", NULL};

static const tokgate_format format = {.size = sizeof(tokgate_format),
                                      .pieces = TOKGATE_PIECE_LINE,
                                      .markers = markers,
                                      .open = open_reader,
                                      .read = read_line};

#ifdef NEWER_ABI
#define ABI_MAJOR (TOKGATE_ABI_MAJOR + 1)
#else
#define ABI_MAJOR TOKGATE_ABI_MAJOR
#endif

/* As a later SDK might build it: with a field at the end that this host doesn't know. */
static const struct {
  tokgate_plugin known;
  const char* later;
} plugin = {{.size = sizeof plugin,
             .abi_major = ABI_MAJOR,
             .id = "counter",
             .version = "1.0",
             .format = &format},
            "a later field"};

#ifdef NO_ENTRY
TOKGATE_EXPORT const tokgate_plugin* another_name(void) { return &plugin.known; }
#else
const tokgate_plugin* tokgate_plugin_entry(void) { return &plugin.known; }
#endif
