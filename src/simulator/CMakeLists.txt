tenure_library(simulator PUBLIC base scheduler site)
