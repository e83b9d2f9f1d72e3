#include "celmill/pipeline/jobs.h"
