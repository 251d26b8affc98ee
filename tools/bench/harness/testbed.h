/* One process's use of the device, and the report of the rows that it runs. */
#ifndef BENCH_TESTBED_H
#define BENCH_TESTBED_H

#include "common/cli.h"
#include "measure.h"

extern cli tool;

/* What a report says first. It holds no pointers, so that processes can share it. */
typedef struct heading {
    char device[256], driver[256];
    char peers[64]; /* Their versions; empty if CUDA's cannot run. */
    aw_path path;
    double open_seconds, copy_rate;
} heading;

typedef struct testbed {
    bool tunes, skips_peers, skips_checks;
    aw_context *aw;
    aw_device_info device;
    heading heading;
} testbed;

/* These two fill the heading, and end the program if the device cannot be used. */
void open_testbed(testbed *s);
void add_copy_rate(testbed *s);
void close_testbed(testbed *s);

/* The size of a row on this device, given its size on a large GPU or 0. */
uint64_t default_size(const testbed *s, uint64_t on_gpu);

typedef struct result {
    uint64_t items, bytes;
    timing own, peer;
    char peer_name[32]; /* Empty if no peer was timed. */
} result;

/* Opens the job, which is then the caller's to close, and checks and times it. */
result measure_row(const testbed *s, const row *r, uint64_t n, job *j);

/* The cause of either side's failure, or "". */
const char *trouble_of(const result *r);

/* In JSON the heading is an object that is left open. */
void print_heading(const heading *h);
void print_result_as_json(const heading *h, const char *name, const result *r);

#endif
