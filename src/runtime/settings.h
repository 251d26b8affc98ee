/* The options of aw_open(), completed from the environment. */
#ifndef AWI_RUNTIME_SETTINGS_H
#define AWI_RUNTIME_SETTINGS_H

#include <anywarp/context.h>

aw_status awi_read_settings(const aw_open_options *given, aw_open_options *settings);

#endif
