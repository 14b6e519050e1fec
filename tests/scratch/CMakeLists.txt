tenure_test(scratch platform)
