/* Compilers' logs, in the user's terms. */
#ifndef AWI_DEVICE_BUILD_LOG_H
#define AWI_DEVICE_BUILD_LOG_H

#include "support/text.h"

/* Appends `log`. NVIDIA's compiler ignores #line and reports "<kernel>:LINE" in the whole of
 * `source`, so each of those becomes the file and line that the directives give. */
void awi_print_build_log(const char *log, const char *source, awi_text *placed);

/* Mesa 25 reports an unknown flag as a failed build, with a log that does not name it. */
bool awi_blames_flags(const char *log);

#endif
