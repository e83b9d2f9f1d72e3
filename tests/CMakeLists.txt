file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(celmill_tests ${sources} "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/targets.cpp")
target_include_directories(celmill_tests PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(celmill_tests PRIVATE celmill_core celmill GTest::gmock GTest::gtest_main)
target_compile_definitions(celmill_tests PRIVATE "CELMILL_ROOT=\"${PROJECT_SOURCE_DIR}\"")
# Optimising the tests themselves would take far longer than it saves.
target_compile_options(celmill_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
set_target_properties(celmill_tests PROPERTIES UNITY_BUILD ${CELMILL_UNITY} UNITY_BUILD_BATCH_SIZE 12)
celmill_set_warnings(celmill_tests)
add_test(NAME unit COMMAND celmill_tests)

add_executable(celmill_signals EXCLUDE_FROM_ALL detection/signals.cpp)
target_link_libraries(celmill_signals PRIVATE celmill_core)
celmill_set_warnings(celmill_signals)
