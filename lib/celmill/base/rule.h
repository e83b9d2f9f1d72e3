#include "celmill/base/diagnostic.h"
