#include "celmill/base/inputs.h"
