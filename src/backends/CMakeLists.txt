tenure_library(backends PUBLIC base PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(backends PRIVATE <algorithm> <chrono> <expected> <filesystem>
                          <functional> <map> <memory> <sstream> <fmt/format.h>)
