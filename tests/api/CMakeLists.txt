tenure_test(api demo)
