tenure_test(http http)
