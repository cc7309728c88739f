import hashlib, os, shutil

os.mkdir("box")
with open("box/poem.txt", "w") as file:
    file.write("Roses are red.")
for kind in "zip", "gztar":
    shutil.unpack_archive(shutil.make_archive("packed", kind, "box"), kind)
    print(hashlib.sha256(open(f"{kind}/poem.txt", "rb").read()).hexdigest()[:8])
