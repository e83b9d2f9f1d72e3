#include "celmill/qa/page.h"
