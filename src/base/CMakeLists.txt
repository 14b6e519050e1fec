tenure_library(base PUBLIC fmt::fmt Boost::json)
