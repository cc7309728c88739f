import atexit, sys

atexit.register(print, "goodbye")
try:
    open("missing.txt")
except OSError as error:
    print(error)
    sys.exit(5)
