/* A format for tokgate. The comments in tokgate/plugin.h are the specification. */
#include <stdlib.h>
#include <string.h>
#include <tokgate/plugin.h>

#define TEXT(literal) ((tokgate_text){literal, sizeof(literal) - 1})

/* One for each input. Keep state here, never in globals. */
typedef struct reader {
  const tokgate_host* host;
  const tokgate_output_v1* out;
} reader;

static void* open_reader(const tokgate_host* host) {
  reader* self = malloc(sizeof(reader));
  if (self != NULL) *self = (reader){host, host->table(host, TOKGATE_OUTPUT_V1)};
  return self;
}

/* Reads the number between `lead` and `unit`. Without its unit it may have been cut in half. */
static int find_figure(const char* line, const char* lead, const char* unit, double* figure) {
  const char* start = strstr(line, lead);
  if (start == NULL) return 0;
  char* end = NULL;
  *figure = strtod(start + strlen(lead), &end);
  return end != start + strlen(lead) && strncmp(end, unit, strlen(unit)) == 0;
}

static int32_t read_piece(void* state, const tokgate_piece* piece) {
  const reader* self = state;
  /* The text is borrowed, and has no NUL at its end. */
  char line[1024] = {0};
  for (size_t i = 0; i < piece->text.size && i + 1 < sizeof line; ++i)
    line[i] = piece->text.data[i];

  const char* model = strstr(line, "model=");
  double tokens = 0;
  double rate = 0;
  if (model == NULL || !find_figure(line, " decoded ", " tokens", &tokens) ||
      !find_figure(line, " at ", " tok/s", &rate)) {
    self->out->warn(self->host, piece->line,
                    TEXT("this line is cut off or garbled, and was left out"));
    return TOKGATE_CLAIMED;
  }
  model += strlen("model=");

  /* A result is one run of one case. To pool several lines, keep it and add more samples. */
  const uint64_t result = self->out->begin(self->host, piece->line, 0);
  self->out->set(self->host, result, TOKGATE_SET_DIMENSION, TEXT("model"),
                 (tokgate_text){model, strcspn(model, " ")});
  self->out->sample(self->host, result, TEXT("output_tokens"), tokens, piece->line);
  self->out->sample(self->host, result, TEXT("decode_tps"), rate, piece->line);
  return TOKGATE_CLAIMED;
}

/* Only lines with one of these are offered. */
static const char* const markers[] = {"@ID@: model=", NULL};
static const char* const metric_names[] = {"decode_tps", "output_tokens", NULL};

static const tokgate_format format = {.size = sizeof(tokgate_format),
                                      .pieces = TOKGATE_PIECE_LINE,
                                      .markers = markers,
                                      .open = open_reader,
                                      .read = read_piece,
                                      .close = free,
                                      .metric_names = metric_names};

static const tokgate_plugin plugin = {.size = sizeof(tokgate_plugin),
                                      .abi_major = TOKGATE_ABI_MAJOR,
                                      .id = "@ID@",
                                      .version = "0.1",
                                      .summary = "decode speed, as @ID@ prints it",
                                      .format = &format};

const tokgate_plugin* tokgate_plugin_entry(void) { return &plugin; }
