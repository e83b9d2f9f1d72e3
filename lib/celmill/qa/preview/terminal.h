#include "celmill/qa/preview/preview.h"
