#include "celmill/qa/check.h"
