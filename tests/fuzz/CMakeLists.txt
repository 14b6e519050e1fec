# Only a sanitized build links it, but each compiles it, so that it cannot rot.
add_library(fuzzed OBJECT parsers.cpp)
target_link_libraries(fuzzed PUBLIC platform)
target_compile_options(fuzzed PRIVATE -O0)
if(TENURE_SANITIZE MATCHES address)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzzed)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
