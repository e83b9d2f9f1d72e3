#include "celmill/export/templates/template.h"
