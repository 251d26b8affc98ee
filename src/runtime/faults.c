#include "runtime/faults.h"

#include "runtime/context.h"
#include "runtime/steps.h"

#include <stdlib.h>

uint32_t awi_fault(awi_call *call, aw_status status, const char *argument, const char *cause)
{
    if (!awi_ok(call))
        return 0;
    awi_faults *const faults = &call->context->faults;
    faults->possible = true;
    call->fault_word = faults->word;
    for (uint32_t i = 0; i < faults->site_count; i++) {
        const awi_fault_site *const site = &faults->sites[i];
        if (site->call == call->name && site->argument == argument && site->cause == cause)
            return i + 1;
    }
    awi_fault_site *const grown = realloc(faults->sites, (faults->site_count + 1) * sizeof *grown);
    if (!grown) {
        awi_check(call, awi_out_of_memory());
        return 0;
    }
    faults->sites = grown;
    grown[faults->site_count] = (awi_fault_site){call->name, argument, cause, status};
    return ++faults->site_count;
}

void awi_collect_fault(awi_call *call)
{
    if (!awi_ok(call) || !call->context->faults.possible)
        return;
    awi_faults *const faults = &call->context->faults;
    uint32_t number = 0;
    awi_plan_read(call, faults->word, 0, sizeof number, &number);
    if (awi_run_and_wait(call) && number) {
        awi_plan_clear(call, faults->word, 0, sizeof number);
        awi_run_and_wait(call);
    }
    if (!awi_ok(call))
        return;
    faults->possible = false;
    if (number && number <= faults->site_count) {
        const awi_fault_site *const site = &faults->sites[number - 1];
        call->status =
            awi_fail(site->status, "%s: %s: %s", site->call, site->argument, site->cause);
    }
}
