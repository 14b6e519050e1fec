tenure_library(simulator PUBLIC base scheduler PRIVATE site)
