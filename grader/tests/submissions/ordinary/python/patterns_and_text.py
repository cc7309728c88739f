import re, string, textwrap, unicodedata

print(re.findall(r"\bf[a-z]*", "which foot fell"), string.Template("$a!").substitute(a="é"))
print(textwrap.fill("a few short words to wrap", 10), unicodedata.name("é"))
