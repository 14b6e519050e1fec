# Assertions stay on in every configuration: a scheduler that stops is better than one that is wrong.
set(CMAKE_CXX_FLAGS_RELEASE -O2)
set(CMAKE_CXX_FLAGS_DEBUG -O0)

add_compile_options(
  -Wall -Wextra -Werror
  # Designated initialisers leave fields out on purpose.
  -Wno-missing-field-initializers
  # g++ 12 reports these inside its own library when it optimises.
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>"
  # Without this a precompiled header differs at each build, and nothing that uses it is cached.
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

set(TENURE_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")
if(TENURE_SANITIZE)
  add_compile_options(-fsanitize=${TENURE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${TENURE_SANITIZE})
endif()
if(TENURE_SANITIZE MATCHES address)
  add_compile_options(-fsanitize=fuzzer-no-link
                      -fsanitize-coverage-allowlist=${PROJECT_SOURCE_DIR}/tests/fuzz/covered.txt)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # The settings let precompiled headers be cached, and checkouts share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
