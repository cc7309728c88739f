#include <ctype.h>
#include <stdio.h>
#include <string.h>
int main(void) {
    char line[] = "the quick,brown fox";
    for (char *word = strtok(line, " ,"); word; word = strtok(NULL, " ,"))
        printf("%c%s %zu\n", toupper(word[0]), word + 1, strlen(word));
}
