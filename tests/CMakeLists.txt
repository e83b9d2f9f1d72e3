file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(celmill_tests ${sources} "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/targets.cpp")
target_include_directories(celmill_tests PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(celmill_tests PRIVATE celmill_core celmill celmill_gif GTest::gmock GTest::gtest_main)
target_compile_definitions(celmill_tests PRIVATE "CELMILL_ROOT=\"${PROJECT_SOURCE_DIR}\"")
# Optimising the tests themselves would take far longer than it saves.
target_compile_options(celmill_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
# Even when the product is built file by file, since GoogleTest's headers take seconds for each.
set_target_properties(celmill_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
celmill_set_warnings(celmill_tests)
add_test(NAME unit COMMAND celmill_tests)

# It must compile while the weights are out of date, so it takes only the sources that measure.
file(GLOB measuring CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lib/celmill/detect/*.cpp")
list(FILTER measuring EXCLUDE REGEX "/(detect|islands|network|weights)\\.cpp$")
add_executable(celmill_signals EXCLUDE_FROM_ALL
  detection/signals.cpp ${measuring} "${PROJECT_SOURCE_DIR}/lib/celmill/image/components.cpp")
target_include_directories(celmill_signals PRIVATE "${PROJECT_SOURCE_DIR}/lib")
set_target_properties(celmill_signals PROPERTIES UNITY_BUILD ${CELMILL_UNITY} UNITY_BUILD_BATCH_SIZE 0)
celmill_set_warnings(celmill_signals)
