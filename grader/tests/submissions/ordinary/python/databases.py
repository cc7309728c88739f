import shelve, sqlite3

with sqlite3.connect("pets.db") as pets:
    pets.executescript("create table pet(name); insert into pet values ('Rex')")
with shelve.open("shelf") as shelf:
    shelf["pets"] = pets.execute("select * from pet").fetchall()
    print(dict(shelf))
