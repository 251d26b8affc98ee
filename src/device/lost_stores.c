#include "device/lost_stores.h"

#include <stdlib.h>
#include <string.h>

/* A SPIR-V module is 32-bit words. An instruction's first word has its length and its opcode. */
enum { SPIRV_MAGIC = 0x07230203, HEADER_WORDS = 5, WORD = sizeof(uint32_t) };
enum { OP_STORE = 62, OP_COPY_MEMORY = 63, OP_COPY_MEMORY_SIZED = 64, ACCESS_VOLATILE = 1 };

bool awi_loses_stores(const awi_facts *facts)
{
    if (strcmp(facts->info.platform, "rusticl") != 0)
        return false;
    char *rest;
    const unsigned long year = strtoul(facts->info.driver, &rest, 10);
    return year < 26 || (year == 26 && awi_starts_with(rest, ".0"));
}

static uint32_t word_at(const char *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* Which word of an instruction that writes memory is its mask of access flags; 0 for others. */
static size_t mask_word(uint32_t opcode)
{
    if (opcode == OP_COPY_MEMORY_SIZED)
        return 4;
    return opcode == OP_STORE || opcode == OP_COPY_MEMORY ? 3 : 0;
}

bool awi_make_stores_volatile(awi_text *binary)
{
    char *const bytes = binary->chars;
    size_t at = 0;
    while (at + WORD <= binary->length && word_at(bytes + at) != SPIRV_MAGIC)
        at++;
    for (at += (size_t)HEADER_WORDS * WORD; at + WORD <= binary->length;) {
        const uint32_t first = word_at(bytes + at);
        const size_t words = first >> 16, mask = mask_word(first & 0xFFFF);
        /* The mask is optional, but Clang's stores have one for their alignment. */
        if (words <= mask || at + words * WORD > binary->length)
            return false;
        if (mask)
            bytes[at + mask * WORD] |= ACCESS_VOLATILE; /* The host is little-endian. */
        at += words * WORD;
    }
    return at == binary->length;
}
