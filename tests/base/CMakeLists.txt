tenure_test(base base)
