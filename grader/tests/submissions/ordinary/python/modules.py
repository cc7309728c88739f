import importlib, pathlib, sys

pathlib.Path("made.py").write_text("ANSWER = 42\n")
sys.path.insert(0, ".")
print(importlib.import_module("made").ANSWER)
