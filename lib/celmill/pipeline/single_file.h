#include "celmill/pipeline/safe_write.h"
