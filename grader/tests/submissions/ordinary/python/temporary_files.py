import os, shutil, tempfile

with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile("w") as file:
    print("kept", file=file, flush=True)
    print(open(shutil.copy(file.name, folder)).read())
with open("/tmp/exercise-scratch.txt", "w") as file:
    print(os.path.exists(file.name), os.remove(file.name))
