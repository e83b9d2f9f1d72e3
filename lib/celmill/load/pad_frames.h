#include "celmill/load/join.h"
