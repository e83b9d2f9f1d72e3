#include "celmill/base/text.h"
