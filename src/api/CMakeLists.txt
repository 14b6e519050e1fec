tenure_library(api PUBLIC base http platform)
target_compile_definitions(api PRIVATE TENURE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(api PRIVATE <boost/json/value.hpp> <chrono> <future> <map>)
