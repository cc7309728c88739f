#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
int main(void) {
    printf("%d\n", WEXITSTATUS(system("echo b > f; echo a >> f; exit 4")));
    FILE *sorted = popen("sort f | tr a-z A-Z", "r");
    for (int c; (c = fgetc(sorted)) != EOF;) putchar(c);
    return pclose(sorted);
}
