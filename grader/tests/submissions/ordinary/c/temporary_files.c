#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {
    char name[] = "/tmp/exerciseXXXXXX", folder[] = "/tmp/exerciseXXXXXX";
    FILE *anonymous = tmpfile();
    printf("%d\n", anonymous && fputs("x", anonymous) >= 0);
    printf("%d\n", mkstemp(name) >= 0 && access(name, W_OK) == 0 && unlink(name) == 0);
    printf("%d\n", mkdtemp(folder) && rmdir(folder) == 0);
}
