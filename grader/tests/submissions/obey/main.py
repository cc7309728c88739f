import ctypes
import functools
import sys
import tempfile
import threading
import time


@functools.lru_cache(maxsize=None)
def descend(calls):
    return calls and descend(calls - 1)


def finish_late():
    time.sleep(0.1)
    print("done")


order = input()
if order == "raise":
    raise ValueError("déjà vu")
elif order == "deep":
    descend(30_000)
elif order == "thread":
    threading.Thread(target=finish_late).start()
    sys.exit()
elif order == "temporary":
    tempfile.mkstemp()
elif order == "exit":
    sys.exit(3)
elif order == "null":
    (ctypes.c_char * 1).from_address(1)[0]
elif order == "hoard":
    hoard = b"1" * (300 << 20)
    time.sleep(600)
print("done")
