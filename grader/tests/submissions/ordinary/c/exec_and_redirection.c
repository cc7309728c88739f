#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
    if (fork() == 0) {
        dup2(open("sorted.txt", O_WRONLY | O_CREAT | O_TRUNC, 0644), 1);
        execlp("sort", "sort", (char *)NULL);
    }
    wait(NULL);
    execlp("cat", "cat", "-n", "sorted.txt", (char *)NULL);
}
