# npm writes a launcher for each system: in node_modules/.bin, or on PATH after a global install.
find_program(CELMILL_EXECUTABLE NAMES celmill.cmd celmill NAMES_PER_DIR HINTS "${CMAKE_CURRENT_LIST_DIR}/../../.bin"
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)
include("${CMAKE_CURRENT_LIST_DIR}/CelmillSprites.cmake")
