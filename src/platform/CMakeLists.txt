tenure_library(platform PUBLIC backends base scheduler site store PRIVATE cjose http lber ldap sodium Threads::Threads)
target_precompile_headers(platform PRIVATE <fmt/core.h> <chrono> <filesystem> <future> <map>)
