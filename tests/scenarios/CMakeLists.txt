tenure_test(scenarios simulator)
