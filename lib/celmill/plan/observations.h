#include "celmill/plan/probe_cache.h"
