tenure_library(scheduler PUBLIC base)
# Simulations are too slow to be of use without it, in any configuration.
target_compile_options(scheduler PRIVATE -O2)
