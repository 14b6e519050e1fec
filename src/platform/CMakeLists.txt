tenure_library(platform PUBLIC backends base scheduler scratch site store PRIVATE cjose http lber ldap sodium Threads::Threads)
