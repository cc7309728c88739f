import getpass, locale, mimetypes, os, platform, shutil, uuid

print(os.cpu_count(), platform.system(), getpass.getuser(), locale.setlocale(locale.LC_ALL, ""))
print(mimetypes.guess_type("a.odt")[0], shutil.get_terminal_size().columns, uuid.uuid4().version)
