import subprocess, sys

print(subprocess.check_output([sys.executable, "-c", "print(6 * 7)"]))
print(subprocess.run("echo b a | tr ' ' '\\n' | sort", shell=True, capture_output=True).stdout)
try:
    subprocess.run(["sleep", "60"], timeout=0.05)
except subprocess.TimeoutExpired:
    print("too slow")
