import bisect, collections, heapq

print(collections.Counter("mississippi").most_common(2), sorted({*"hello"} - {"l"}))
print(heapq.nsmallest(2, [5, 1, 4]), bisect.bisect([1, 3, 5], 4), {n: n * n for n in range(3)})
