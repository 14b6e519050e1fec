tenure_test(site site)
