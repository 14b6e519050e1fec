tenure_test(forecast forecast simulator)
