tenure_library(platform PUBLIC backends base forecast scheduler scratch simulator site store http
               PRIVATE late::cjose late::lber late::ldap late::sodium Threads::Threads)
