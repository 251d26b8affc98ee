/* What the tools' command lines and reports share. */
#ifndef TOOLS_CLI_H
#define TOOLS_CLI_H

#include <anywarp/anywarp.h>

#include <getopt.h>

/* Exit statuses: the work went wrong, or could not begin. */
enum { EXIT_WRONG = 1, EXIT_USAGE = 2 };

enum {
    OPTION_HELP = 256,
    OPTION_VERSION,
    OPTION_JSON,
    OPTION_DEVICE,
    OPTION_KERNEL_DIR,
    OPTION_BACKEND,
    OPTION_PATH,
    OPTION_WIDTH,
    OPTION_MAX_GROUP_SIZE,
    OPTION_SHAPES_OF,
    FIRST_OWN_OPTION
};

/* Ends a tool's table of options. */
#define COMMON_OPTIONS                                                                        \
    {"help", no_argument, NULL, OPTION_HELP}, {"version", no_argument, NULL, OPTION_VERSION}, \
        {"json", no_argument, NULL, OPTION_JSON},                                             \
        {"device", required_argument, NULL, OPTION_DEVICE},                                   \
        {"kernel-dir", required_argument, NULL, OPTION_KERNEL_DIR},                           \
        {"backend", required_argument, NULL, OPTION_BACKEND},                                 \
        {"path", required_argument, NULL, OPTION_PATH},                                       \
        {"width", required_argument, NULL, OPTION_WIDTH},                                     \
        {"max-group-size", required_argument, NULL, OPTION_MAX_GROUP_SIZE},                   \
        {"shapes-of", required_argument, NULL, OPTION_SHAPES_OF},                             \
    {                                                                                         \
        0                                                                                     \
    }

typedef struct cli {
    const char *name;
    const char *help; /* The usage line and the tool's own options. */
    const struct option *options;
    aw_open_options open;
    bool json;
} cli;

/* The next of the tool's own options, as getopt_long() gives it. Acts on the common ones. */
int next_option(cli *tool, int argc, char **argv);

_Noreturn void quit(const cli *tool, int status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Reads "4096" or "2^12", and quits unless that is `least` to `most`. */
uint64_t parse_number(const cli *tool, const char *option, const char *text, uint64_t least,
                      uint64_t most);

/* Trims a name and puts it in lower case, in place. */
char *normalise_name(char *name);

/* Print to stdout: as a JSON string, and as one word for a shell. */
void print_json_string(const char *text);
void print_shell_word(const char *text);

/* A monotonic clock. */
double seconds_now(void);

#endif
