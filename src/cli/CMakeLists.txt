find_package(CLI11 REQUIRED)
tenure_library(cli EXCLUDE main.cpp PUBLIC base PRIVATE api demo late simulator CLI11::CLI11)
target_compile_definitions(cli PRIVATE TENURE_VERSION="${PROJECT_VERSION}")

add_executable(tenure main.cpp)
target_link_libraries(tenure PRIVATE backends cli)

# Builds the scripts of starters/ into the program, for `tenure workspace install` to write out.
foreach(program jupyterlab vscode)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS starters/start-${program})
  file(READ starters/start-${program} text)
  string(APPEND starters "constexpr std::string_view start_${program} = R\"script(${text})script\";\n")
endforeach()
file(CONFIGURE OUTPUT starters.inc CONTENT "@starters@" @ONLY)
target_include_directories(cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# And Slurm's hooks, for `tenure slurm config`.
foreach(hooks burst_buffer job_submit)
  set(file ${PROJECT_SOURCE_DIR}/deploy/slurm/${hooks}.lua)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(APPEND scripts "constexpr std::string_view ${hooks}_lua = R\"script(${text})script\";\n")
endforeach()
file(CONFIGURE OUTPUT slurm_scripts.inc CONTENT "@scripts@" @ONLY)

# ThreadSanitizer gives each child a thread that only tends its memory, and a process with two
# threads cannot enter a sandbox.
if(TENURE_SANITIZE MATCHES thread)
  set(start_thread _ZN11__sanitizer21internal_start_threadEPFPvS0_ES0_)
  file(CONFIGURE OUTPUT no_thread.cpp
       CONTENT "extern \"C\" void* __wrap_${start_thread}() { return nullptr; }")
  target_sources(tenure PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/no_thread.cpp)
  target_link_options(tenure PRIVATE -Wl,--wrap=${start_thread})
endif()
