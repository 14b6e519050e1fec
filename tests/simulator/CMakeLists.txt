tenure_test(simulator simulator)
