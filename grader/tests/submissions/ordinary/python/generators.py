import functools, itertools

@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

print(list(itertools.islice((fibonacci(n) for n in itertools.count(80)), 2)))
