tenure_test(store store)
