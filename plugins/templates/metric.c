/* A metric for tokgate. It is derived from the results of every format, and of baselines too. The
 * comments in tokgate/plugin.h are the specification. */
#include <tokgate/plugin.h>

#define TEXT(literal) ((tokgate_text){literal, sizeof(literal) - 1})

static int32_t derive(const tokgate_host* host) {
  const tokgate_results_v1* results = host->table(host, TOKGATE_RESULTS_V1);
  for (size_t i = 0; i < results->count(host); ++i) {
    tokgate_measurement rate = {.size = sizeof(tokgate_measurement)};
    if (!results->measurement(host, i, TEXT("decode_tps"), &rate)) continue;
    const double time = 1000 / rate.value;
    /* The relative deviation carries over, so that noise is still told from change. */
    const tokgate_measurement derived = {.size = sizeof(tokgate_measurement),
                                         .line = rate.line,
                                         .metric = TEXT("ms_per_token"),
                                         .value = time,
                                         .stddev = time * rate.stddev / rate.value,
                                         .n = rate.n};
    results->put(host, i, &derived);
  }
  return TOKGATE_OK;
}

static const tokgate_metric ms_per_token = {.size = sizeof(tokgate_metric),
                                            .better = TOKGATE_BETTER_LOWER,
                                            .flags = TOKGATE_METRIC_POSITIVE,
                                            .name = "ms_per_token",
                                            .unit = "ms",
                                            .summary = "time to decode one token"};
static const tokgate_metric* const metrics[] = {&ms_per_token, NULL};

static const tokgate_plugin plugin = {.size = sizeof(tokgate_plugin),
                                      .abi_major = TOKGATE_ABI_MAJOR,
                                      .id = "@ID@",
                                      .version = "0.1",
                                      .summary = "decode speed as a time",
                                      .metrics = metrics,
                                      .derive = derive};

const tokgate_plugin* tokgate_plugin_entry(void) { return &plugin; }
