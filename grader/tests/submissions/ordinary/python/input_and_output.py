count = int(input())
numbers = [int(word) for word in input().split()]
print(f"{count:03} {sum(numbers) / count:.2f}", input().title(), sep=" | ")
