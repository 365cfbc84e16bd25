/* The tokgate plugin ABI. Plain C11; these comments are the specification.
 *
 * A plugin is a shared library that exports one function, tokgate_plugin_entry. It links nothing of
 * the host: every service arrives as a function pointer.
 *
 * Life      The host loads the library, calls the entry point, and checks the descriptor. For each
 *           input it calls a format's open, read for each piece, finish and close. It calls derive
 *           for each set of results. It never unloads the library, and its process ends without
 *           running destructors or atexit handlers, so do any last work in close.
 * Growth    Structs that start with `size` only ever grow at the end, and travel by pointer. Set
 *           `size` to the sizeof that you compiled with. A field beyond the sender's size reads as
 *           zero, and zero always means the older behaviour. Ignore flags and kinds that you don't
 *           know. A field marked "Since 1.1" is absent from a host of ABI 1.0: before you use one
 *           of the host's, test TOKGATE_HAS or ask for that abi_minor.
 * Memory    Whoever allocates frees. Arguments are borrowed for one call, and the receiver copies
 *           what it keeps. Descriptors and their strings stay valid and unchanged for good.
 * Text      UTF-8. A tokgate_text has no terminator; a `const char*` ends with NUL.
 * Threads   One reader, or one call of derive, is used by one thread at a time. Different ones may
 *           run in parallel, so keep state in the reader and not in globals. Call the host only
 *           from the thread on which it called you, and only before that call returns.
 * Errors    No exception or longjmp may cross this boundary. Input of another format is simply not
 *           claimed; damaged input goes to warn or reject; a defect of the plugin goes to fault.
 *           A crash, an exit, a call that outlasts the host's time limit, and nonsense (a text at
 *           NULL with a size, a struct without its size, a handle, an index or a line that doesn't
 *           exist) count as faults too. Every fault ends the command with exit code 2.
 * Manners   Don't print to standard output, or change the locale or the working directory. The same
 *           input must always give the same results.
 */
#ifndef TOKGATE_PLUGIN_H
#define TOKGATE_PLUGIN_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TOKGATE_ABI_MAJOR 1
#define TOKGATE_ABI_MINOR 1

/* Whether the struct at `pointer`, of that type, is long enough to have `field`. */
#define TOKGATE_HAS(pointer, type, field) ((pointer)->size > offsetof(type, field))

typedef struct tokgate_text {
  const char* data; /* May be NULL when size is 0. */
  size_t size;
} tokgate_text;

/* What read, finish and derive return: a set of these bits, or TOKGATE_FAULT. */
enum {
  TOKGATE_OK = 0,
  TOKGATE_CLAIMED = 1, /* This piece is my tool's output, so it is no title. */
  TOKGATE_AWAKE = 2,   /* Offer me the next line too, with or without a marker. */
  TOKGATE_FAULT = -1   /* I am broken. The command ends with exit code 2. */
};

enum { TOKGATE_BETTER_UNKNOWN = 0, TOKGATE_BETTER_HIGHER = 1, TOKGATE_BETTER_LOWER = 2 };

typedef struct tokgate_plugin tokgate_plugin;

/* The host, as one reader or one call of derive or define sees it. The pointer stays valid until
 * the reader is closed or that call returns. */
typedef struct tokgate_host tokgate_host;
struct tokgate_host {
  uint32_t size;
  uint16_t abi_major;
  uint16_t abi_minor;
  void* context; /* The host's own. */
  /* The table of that name, or NULL if there is none for this kind of call. */
  const void* (*table)(const tokgate_host* host, const char* name);
  /* Says why the current call is about to return TOKGATE_FAULT. */
  void (*fault)(const tokgate_host* host, tokgate_text message);
  const tokgate_plugin* plugin; /* Since 1.1. The descriptor of the plugin that is called. */
};

/* ---- Input ---------------------------------------------------------------------------------- */

enum {
  TOKGATE_VALUE_NULL = 0,
  TOKGATE_VALUE_BOOLEAN = 1,
  TOKGATE_VALUE_NUMBER = 2,
  TOKGATE_VALUE_STRING = 3,
  TOKGATE_VALUE_ARRAY = 4,
  TOKGATE_VALUE_OBJECT = 5
};

/* A node of a JSON value. A table row is an object of strings, keyed by column name. */
typedef struct tokgate_value tokgate_value;
struct tokgate_value {
  uint32_t size;
  uint32_t kind;
  uint64_t line;              /* Where it starts, counted from 1. */
  tokgate_text key;           /* Its name in the enclosing object. */
  tokgate_text text;          /* A string unescaped; a number or a boolean as written. */
  double number;              /* A number (bare NaN and Infinity too), or 0 or 1 for a boolean. */
  const tokgate_value* first; /* The first member of an array or object, or NULL. */
  const tokgate_value* next;  /* The next member of the enclosing one, or NULL. */
};

enum {
  /* A line that is neither JSON nor a claimed part of a table. */
  TOKGATE_PIECE_LINE = 1,
  /* The header of a table in Markdown, CSV or SQL: an object whose strings are empty. */
  TOKGATE_PIECE_HEADER = 2,
  /* A whole row of a table whose header some plugin claimed. */
  TOKGATE_PIECE_ROW = 4,
  /* A top-level object, or one element of a top-level array. */
  TOKGATE_PIECE_JSON = 8,
  /* A CSV row with too few cells, or with more, which have no key. Unclaimed, it is a warning. */
  TOKGATE_PIECE_RAGGED_ROW = 16
};

enum {
  TOKGATE_PIECE_UNTERMINATED = 1, /* The input ends inside this line: it may be cut off. */
  TOKGATE_PIECE_IN_ARRAY = 2      /* This JSON object is an element of a top-level array. */
};

/* The host decodes, cleans and frames the input once, and offers it piece by piece, in order. */
typedef struct tokgate_piece {
  uint32_t size;
  uint32_t kind;
  uint32_t flags;
  uint32_t reserved;
  uint64_t line;
  tokgate_text text;          /* A line, without outer white space, colour codes or CI prefixes. */
  const tokgate_value* value; /* A header, a row or a JSON object; NULL for a line. */
} tokgate_piece;

/* ---- Results -------------------------------------------------------------------------------- */

typedef struct tokgate_measurement {
  uint32_t size;
  uint32_t better; /* Used only for a metric that no plugin declares. */
  uint64_t line;   /* 0: the result's line. */
  tokgate_text metric;
  tokgate_text unit;     /* If a plugin declares the metric: empty, or that unit. */
  double value;          /* The mean. NaN: take value, stddev and n from the samples. */
  double stddev;         /* Of the samples, never a standard error. NaN: unknown. */
  uint64_t n;            /* How many samples the mean covers. 0: unknown. */
  const double* samples; /* All of them, some, or none. */
  size_t sample_count;
} tokgate_measurement;

enum {
  /* The output doesn't say what was measured, so two files may hold different things. */
  TOKGATE_RESULT_UNNAMED = 1,
  /* The dimensions are complete: attach no title and no command line. */
  TOKGATE_RESULT_COMPLETE = 2
};

enum {
  TOKGATE_SET_DIMENSION = 1,   /* Part of the case. A `label` replaces the title above. */
  TOKGATE_SET_ENVIRONMENT = 2, /* Not part of the case. `cpu` and `gpu` name the hardware. */
  TOKGATE_SET_FORMAT = 3,      /* The format, if it isn't the plugin's id. No key. */
  TOKGATE_SET_INVALID = 4      /* Why the run failed or can't be believed. No key. */
};

/* Where a format plugin puts what it read. The host leaves out figures that aren't finite, or that
 * a TOKGATE_METRIC_POSITIVE metric can't have; a valid result left with none becomes a warning.
 * For a run that died before it gave any figure, begin a result and set it invalid: that fails the
 * gate, which a warning doesn't. Results from two syntaxes whose dimensions and figures agree are
 * one run printed twice, and the host merges them. */
#define TOKGATE_OUTPUT_V1 "tokgate.output/1"
typedef struct tokgate_output_v1 {
  uint32_t size;
  /* Starts a result, under the title and the command line that hold at `line`. The handle is never
   * 0, and takes more samples, or a footer's facts, until finish returns. */
  uint64_t (*begin)(const tokgate_host* host, uint64_t line, uint32_t flags);
  /* An empty value sets nothing. A later value replaces an earlier one. */
  void (*set)(const tokgate_host* host, uint64_t result, uint32_t what, tokgate_text key,
              tokgate_text value);
  /* Adds one repetition or request. */
  void (*sample)(const tokgate_host* host, uint64_t result, tokgate_text metric, double value,
                 uint64_t line);
  /* Sets a whole measurement, in place of any earlier one of that metric. */
  void (*measure)(const tokgate_host* host, uint64_t result, const tokgate_measurement* figures);
  /* Adds a point to the course of `metric` along `axis` inside this one run; at most 1,000. */
  void (*point)(const tokgate_host* host, uint64_t result, tokgate_text metric, tokgate_text axis,
                double x, double y);
  /* Something was dropped or is doubtful, and reading goes on. */
  void (*warn)(const tokgate_host* host, uint64_t line, tokgate_text message);
  /* The input is mine but unusable. The command ends with exit code 2 when this call returns. */
  void (*reject)(const tokgate_host* host, uint64_t line, tokgate_text cause, tokgate_text advice);
  /* A number that differs for two lines when a title, a command line or a remark is between. */
  uint64_t (*section)(const tokgate_host* host, uint64_t line);
  /* The line of the latest result that any plugin has begun in this input, or 0. Start-up lines
   * above it may belong to another tool's run. */
  uint64_t (*previous_result)(const tokgate_host* host);
  /* What the dimension `args` would be at `line`. Valid until the next call into the host. */
  tokgate_text (*arguments)(const tokgate_host* host, uint64_t line);
  /* Everything since `first_line` came from the tool or its model, so it holds no title. With 0
   * the start is unknown, and the host keeps only titles that a model is unlikely to have written.
   */
  void (*generated_text)(const tokgate_host* host, uint64_t first_line);
  /* Since 1.1. Says why a figure is left out on purpose. Only `show --explain` shows it. */
  void (*note)(const tokgate_host* host, uint64_t line, tokgate_text message);
} tokgate_output_v1;

/* One reader is opened for an input when the first piece is due to it. */
typedef struct tokgate_format {
  uint32_t size;
  uint32_t pieces; /* The TOKGATE_PIECE_ kinds to offer. Tables and JSON need no marker. */
  /* A line is offered if it contains one of these, or if the last answer was TOKGATE_AWAKE. Every
   * line contains "". */
  const char* const* markers; /* Ends with NULL; may be NULL. */
  /* Programs that print this format, such as "llama-bench" or "vllm bench serve". Their command
   * lines become `args`, and one that no result follows gets a warning. */
  const char* const* programs;             /* Ends with NULL; may be NULL. */
  void* (*open)(const tokgate_host* host); /* NULL is a fault. */
  int32_t (*read)(void* reader, const tokgate_piece* piece);
  int32_t (*finish)(void* reader); /* The input has ended. May be NULL. */
  void (*close)(void* reader);     /* Always called, also after a fault. May be NULL. */
  /* Since 1.1. The metrics that it gives, for `plugin list`. `*` stands for any text. */
  const char* const* metric_names; /* Ends with NULL; may be NULL. */
} tokgate_format;

/* ---- Metrics -------------------------------------------------------------------------------- */

enum {
  TOKGATE_METRIC_POSITIVE = 1 /* Zero or less means "not measured", as for a rate or a latency. */
};

typedef struct tokgate_metric {
  uint32_t size;
  uint32_t better;
  uint32_t flags;
  uint32_t reserved;
  const char* name;
  const char* unit;    /* May be NULL. */
  const char* summary; /* May be NULL. */
} tokgate_metric;

/* The results of one command or one baseline record, in the order read, numbered from 0. Texts and
 * arrays from this table stay valid until derive returns. */
#define TOKGATE_RESULTS_V1 "tokgate.results/1"
typedef struct tokgate_results_v1 {
  uint32_t size;
  size_t (*count)(const tokgate_host* host);
  tokgate_text (*format)(const tokgate_host* host, size_t result);
  /* Equal for results that came from the same file. */
  tokgate_text (*file)(const tokgate_host* host, size_t result);
  /* Dimensions by position, sorted by key. Returns 0 past the last one. */
  int32_t (*dimension)(const tokgate_host* host, size_t result, size_t index, tokgate_text* key,
                       tokgate_text* value);
  /* Fills `figures`, whose size the caller has set. Returns 0 if the result lacks the metric. */
  int32_t (*measurement)(const tokgate_host* host, size_t result, tokgate_text metric,
                         tokgate_measurement* figures);
  /* Returns the number of points, and where their coordinates are. */
  size_t (*curve)(const tokgate_host* host, size_t result, tokgate_text metric, tokgate_text axis,
                  const double** x, const double** y);
  /* Adds a metric that this plugin declares. It takes effect when derive returns, in place of a
   * figure of that name from the input, which may be stale. */
  void (*put)(const tokgate_host* host, size_t result, const tokgate_measurement* figures);
} tokgate_results_v1;

/* ---- Plugins that a YAML file defines ------------------------------------------------------- */

/* Since 1.1. For a call of define. */
#define TOKGATE_DEFINITION_V1 "tokgate.definition/1"
typedef struct tokgate_definition_v1 {
  uint32_t size;
  /* The file is wrong. The command ends with exit code 2 when define returns. */
  void (*reject)(const tokgate_host* host, uint64_t line, tokgate_text cause, tokgate_text advice);
} tokgate_definition_v1;

/* ---- The plugin ----------------------------------------------------------------------------- */

struct tokgate_plugin {
  uint32_t size;
  uint16_t abi_major;                   /* Must equal the host's. */
  uint16_t abi_minor;                   /* The oldest that this plugin needs; mostly 0. */
  const char* id;                       /* Letters, digits, '-', '_' and '.'. */
  const char* version;                  /* The plugin's own, for people. */
  const char* summary;                  /* One line; may be NULL. */
  const tokgate_format* format;         /* NULL in a metric plugin. */
  const tokgate_metric* const* metrics; /* Ends with NULL; may be NULL. Formats may declare too. */
  /* May be NULL. Plugins derive in the order of their ids, and see what earlier ones put. */
  int32_t (*derive)(const tokgate_host* host);
  /* Since 1.1; both or neither. Each YAML file in a plugin folder that has this key at its top goes
   * to define, which returns the plugin that the file describes, or NULL after reject or fault.
   * The document's scalars are strings, or null where nothing is written. */
  const char* definition_key;
  const tokgate_plugin* (*define)(const tokgate_host* host, const tokgate_value* document);
};

#if defined(__GNUC__)
#define TOKGATE_EXPORT __attribute__((visibility("default")))
#else
#define TOKGATE_EXPORT
#endif

/* The one exported symbol. NULL is a fault. */
TOKGATE_EXPORT const tokgate_plugin* tokgate_plugin_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
