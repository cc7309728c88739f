#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
static void reap(int number) { (void)number; while (waitpid(-1, NULL, WNOHANG) > 0) {} }
int main(void) {
    struct sigaction action = {.sa_handler = reap};
    sigaction(SIGCHLD, &action, NULL);
    int failures = 0;
    for (int i = 0; i < 40; i++) {
        pid_t child = fork();
        if (child == 0) _exit(0);
        FILE *log = fopen("log", "a");
        failures += child < 0 || !log || fclose(log);
    }
    printf("%d\n", failures);
}
