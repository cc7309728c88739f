for number in range(2, 10):
    for factor in range(2, number):
        if number % factor == 0:
            break
    else:
        print(number, "is prime")
