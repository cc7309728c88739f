import csv, json, pickle

with open("table.csv", "w", newline="") as file:
    csv.writer(file).writerows([["name", "age"], ["Ada, L", 36]])
print(json.dumps(pickle.loads(pickle.dumps(list(csv.DictReader(open("table.csv")))))))
