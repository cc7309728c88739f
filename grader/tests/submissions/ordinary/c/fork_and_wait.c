#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
    for (int i = 1; i <= 3; i++) {
        int status;
        if (fork() == 0) _exit(10 * i);
        wait(&status);
        printf("%d\n", WEXITSTATUS(status));
    }
}
