tenure_library(scheduler PUBLIC base)
# Simulations are too slow to be of use without it, in any configuration.
target_compile_options(scheduler PRIVATE -O2)
target_precompile_headers(scheduler PRIVATE <algorithm> <bitset> <chrono> <deque> <map> <ranges> <set>
                          <unordered_map> <boost/container/small_vector.hpp> <boost/describe.hpp>)
