import decimal, fractions, math, random, secrets, statistics

random.seed(1)
print(statistics.median(random.sample(range(100), 5)), secrets.randbelow(1))
print(decimal.Decimal("0.1") * 3, fractions.Fraction(6, 8), math.comb(50, 25))
