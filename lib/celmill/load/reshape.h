#include "celmill/load/prepare.h"
