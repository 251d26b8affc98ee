/* Made-up text for tests and benchmarks. */
#ifndef CONFORMANCE_PROSE_H
#define CONFORMANCE_PROSE_H

#include <stdint.h>

/* Lines of words with the statistics that make real text hard to sort: word frequencies by Zipf's
 * law, set phrases, and passages of up to thousands of bytes that repeat. */
void fill_with_prose(uint64_t *state, uint8_t *text, uint64_t length);

#endif
