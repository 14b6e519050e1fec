tenure_library(scratch PUBLIC backends base site PRIVATE Threads::Threads)
