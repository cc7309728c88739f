import glob, os, pathlib, shutil

pathlib.Path("a/b").mkdir(parents=True)
pathlib.Path("a/b/run.sh").touch()
os.chmod("a/b/run.sh", 0o750)
os.utime("a/b/run.sh", (1, 86400))
os.symlink("b/run.sh", "a/link")
shutil.copytree("a", "c", symlinks=True)
shutil.move("c/b", "d")
shutil.rmtree("a")
about = os.stat("d/run.sh")
print(sorted(glob.glob("*/*")), oct(about.st_mode), about.st_mtime)
