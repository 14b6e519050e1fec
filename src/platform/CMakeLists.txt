tenure_library(platform PUBLIC backends base forecast scheduler scratch simulator site store http PRIVATE cjose lber ldap sodium Threads::Threads)
