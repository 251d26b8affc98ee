/* Draws a language model's next token for each row of logits: keep the best 50, weigh them by
 * softmax, keep the fewest that have `top_p` of the weight, and draw among those. */
#ifndef EXAMPLES_SAMPLING_H
#define EXAMPLES_SAMPLING_H

#include <anywarp/anywarp.h>

enum { TOP_K = 50 };
static const float temperature = 0.8F, top_p = 0.9F;

/* For row i, whose random number is `a`. So few candidates are not worth a launch for each step. */
static const char pick_source[] =
    "enum { K = 50 };"
    "global const float *const row = logits + K * i;"
    "float sums[K], total = 0, kept = 0;"
    "AW_EACH(k, K) sums[k] = total += native_exp((row[k] - row[0]) * coldness);"
    "AW_EACH(k, K) kept = sums[K - 1 - k] >= top_p * total ? sums[K - 1 - k] : kept;"
    "uint place = 0;"
    "AW_EACH(k, K) place += sums[k] < a * kept;"
    "return tokens[K * i + place];";

/* What is the same for every token that a model generates. */
typedef struct sampler {
    aw_view logits, best;
    aw_top_options by_rows;
    aw_function pick;
} sampler;

/* `logits` has f16, in rows of at least TOP_K. The scratch has TOP_K items a row: f32 for `best`,
 * and u32 for `tokens`. */
static inline sampler make_sampler(aw_matrix logits, aw_view best, aw_view tokens)
{
    aw_function pick = aw_body(pick_source);
    pick = aw_bind_table(pick, "logits", best);
    pick = aw_bind_table(pick, "tokens", tokens);
    pick = aw_bind(pick, "coldness", aw_f32(1 / temperature));
    pick = aw_bind(pick, "top_p", aw_f32(top_p));
    return (sampler){aw_by_rows(logits), aw_map_output(AW_F16, aw_expr("a"), best),
                     *AW_TOP(.indices = tokens, .row_length = logits.columns), pick};
}

/* `uniform` has an f32 in [0, 1) for each row. */
static inline aw_status sample_tokens(aw_context *aw, const sampler *s, aw_view uniform,
                                      aw_view drawn)
{
    aw_top(aw, s->logits, s->best, TOP_K, &s->by_rows);
    return aw_transform(aw, uniform, drawn, s->pick, NULL);
}

#endif
