#include "device/residency.h"
