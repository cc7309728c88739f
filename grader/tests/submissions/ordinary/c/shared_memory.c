#include <fcntl.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
int main(void) {
    int memory = shm_open("/exercise-memory", O_RDWR | O_CREAT, 0600);
    sem_t *ready = sem_open("/exercise-ready", O_CREAT, 0600, 0);
    if (ready == SEM_FAILED || ftruncate(memory, sizeof(int))) return 1;
    int *shared = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    if (fork() == 0) return *shared = 42, sem_post(ready);
    sem_wait(ready);
    printf("%d %d %d\n", *shared, shm_unlink("/exercise-memory"), sem_unlink("/exercise-ready"));
}
