#include "celmill/base/bytes.h"
