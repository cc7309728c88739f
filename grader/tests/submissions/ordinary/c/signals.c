#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile sig_atomic_t heard;
static void hear(int number) { heard = number; }
int main(void) {
    signal(SIGUSR1, hear);
    pid_t child = fork();
    if (child == 0) for (kill(getppid(), SIGUSR1);;) pause();
    while (!heard) usleep(1000);
    int status;
    kill(child, SIGSTOP);
    waitpid(child, &status, WUNTRACED);
    printf("%d %d\n", heard, WIFSTOPPED(status));
    kill(child, SIGTERM);
    kill(child, SIGCONT);
    waitpid(child, &status, 0);
    printf("%d\n", WTERMSIG(status));
}
