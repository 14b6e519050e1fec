tenure_test(platform platform)
