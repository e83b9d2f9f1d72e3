#include "celmill/import/sidecar.h"
