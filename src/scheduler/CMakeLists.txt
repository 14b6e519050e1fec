tenure_library(scheduler PUBLIC base)
# Simulations are too slow to be of use without it. Sanitizers see more when it is left out.
if(NOT TENURE_SANITIZE)
  target_compile_options(scheduler PRIVATE -O2)
endif()
target_precompile_headers(scheduler PRIVATE <algorithm> <bitset> <chrono> <deque> <map> <ranges> <set>
                          <unordered_map> <boost/container/small_vector.hpp> <boost/describe.hpp>)
