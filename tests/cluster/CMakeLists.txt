tenure_test(cluster platform)
