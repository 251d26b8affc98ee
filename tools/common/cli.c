#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define BLANKS " \t\r\n"

static const char common_help[] =
    "  --device DEVICE       an index, gpu, cpu, nvidia, amd, or part of a name\n"
    "  --kernel-dir DIR      read the .cl files from DIR\n"
    "  --backend NAME        force plain, nvidia, amd or khronos lanes\n"
    "  --path NAME           force single-pass, multi-pass or serial\n"
    "  --width LANES         force a lane width\n"
    "  --max-group-size N    use no larger work-groups\n"
    "  --shapes-of NAME      use the tile shapes of an architecture, such as gfx1100\n"
    "  --json                print JSON\n"
    "  --help                print this help\n"
    "  --version             print the version\n";

void quit(const cli *tool, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s: ", tool->name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

static bool is_blank(const char *text)
{
    return !text[strspn(text, BLANKS)];
}

uint64_t parse_number(const cli *tool, const char *option, const char *text, uint64_t least,
                      uint64_t most)
{
    const char *digits = text + strspn(text, BLANKS);
    const bool is_power = strncmp(digits, "2^", 2) == 0;
    digits += is_power ? 2 : 0;
    char *end;
    errno = 0;
    const uint64_t given = strtoull(digits, &end, 10);
    const uint64_t number = is_power ? UINT64_C(1) << given % 64 : given;
    if (!isdigit((unsigned char)*digits) || errno || !is_blank(end) || (is_power && given > 63) ||
        number < least || number > most)
        quit(tool, EXIT_USAGE, "%s: \"%s\" is not a number from %" PRIu64 " to %" PRIu64, option,
             text, least, most);
    return number;
}

char *normalise_name(char *name)
{
    name += strspn(name, BLANKS);
    char *at = name;
    for (; !is_blank(at); at++)
        *at = (char)tolower((unsigned char)*at);
    *at = '\0';
    return name;
}

static bool spells(const char *text, const char *word)
{
    text += strspn(text, BLANKS);
    return strncasecmp(text, word, strlen(word)) == 0 && is_blank(text + strlen(word));
}

static aw_backend parse_backend(const cli *tool, const char *text)
{
    for (aw_backend backend = AW_BACKEND_AUTO; backend <= AW_BACKEND_KHRONOS; backend++)
        if (spells(text, aw_backend_name(backend)))
            return backend;
    quit(tool, EXIT_USAGE, "--backend: \"%s\" is not plain, nvidia, amd or khronos", text);
}

static aw_path parse_path(const cli *tool, const char *text)
{
    for (aw_path path = AW_PATH_AUTO; path <= AW_PATH_SERIAL; path++)
        if (spells(text, aw_path_name(path)))
            return path;
    quit(tool, EXIT_USAGE, "--path: \"%s\" is not single-pass, multi-pass or serial", text);
}

int next_option(cli *tool, int argc, char **argv)
{
    aw_open_options *const open = &tool->open;
    open->size = sizeof *open;
    for (;;) {
        const int option = getopt_long(argc, argv, "", tool->options, NULL);
        switch (option) {
        case OPTION_HELP:
            printf("%s%s", tool->help, common_help);
            exit(EXIT_SUCCESS);
        case OPTION_VERSION:
            printf("%s %s\n", tool->name, aw_version());
            exit(EXIT_SUCCESS);
        case OPTION_JSON:
            tool->json = true;
            break;
        case OPTION_DEVICE:
            open->device = optarg;
            break;
        case OPTION_KERNEL_DIR:
            open->kernel_dir = optarg;
            break;
        case OPTION_BACKEND:
            open->backend = parse_backend(tool, optarg);
            break;
        case OPTION_PATH:
            open->path = parse_path(tool, optarg);
            break;
        case OPTION_WIDTH:
            open->lane_width = (uint32_t)parse_number(tool, "--width", optarg, 1, 64);
            break;
        case OPTION_MAX_GROUP_SIZE:
            open->max_group_size =
                (uint32_t)parse_number(tool, "--max-group-size", optarg, 1, 1024);
            break;
        case OPTION_SHAPES_OF:
            open->shapes_of = optarg;
            break;
        case '?':
            quit(tool, EXIT_USAGE, "see --help");
        default:
            return option;
        }
    }
}

/* The bytes in the UTF-8 character at `at`, or 0 if it is malformed. */
static size_t utf8_length(const unsigned char *at)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*at < 0x80)
        return 1;
    const size_t length = *at < 0xC0 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : *at < 0xF8 ? 4 : 0;
    uint32_t code = *at & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    return code >= least[length] && code <= 0x10FFFF && code >> 11 != 0xD800 >> 11 ? length : 0;
}

void print_json_string(const char *text)
{
    putchar('"');
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = utf8_length(at);
        if (!length || *at < ' ' || *at == '"' || *at == '\\')
            printf("\\u%04x", length ? *at : 0xFFFDU);
        else
            fwrite(at, 1, length, stdout);
        at += length ? length : 1;
    }
    putchar('"');
}

void print_shell_word(const char *text)
{
    putchar('\'');
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*text);
    putchar('\'');
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
