#include "celmill/config/project_file.h"
