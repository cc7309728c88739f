package gradersupport;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** Runs a class's `main` as `java` does, but ends when only idle pools of threads are left. */
final class Launcher {
    private Launcher() {}

    /** The first argument is the class, and the others are its own. */
    public static void main(String[] args) throws ReflectiveOperationException {
        try {
            callMain(Class.forName(args[0]), Arrays.copyOfRange(args, 1, args.length));
        } catch (InvocationTargetException | Error error) {
            System.out.flush();
            Thread self = Thread.currentThread();
            self.getUncaughtExceptionHandler().uncaughtException(self, error instanceof Error ? error : error.getCause());
            System.exit(1);
        }
        if (others().length > 0) {
            // Not on this thread, since one of the others may be waiting for it to end.
            Thread watcher = new Thread(Launcher::watch);
            watcher.setDaemon(true);
            watcher.start();
        }
    }

    private static void watch() {
        try {
            exitOnceIdle();
        } catch (InterruptedException interruption) {
            // The JVM then ends as it would without us.
        }
    }

    private static void exitOnceIdle() throws InterruptedException {
        // One thread may hand work to another between two looks, so a single look is not enough.
        for (int quietLooks = 0; quietLooks < 3; ) {
            Thread[] others = others();
            if (others.length == 0) {
                return;
            }
            others[0].join(5);
            quietLooks = areIdle(others) && Arrays.equals(others, others()) ? quietLooks + 1 : 0;
        }
        System.out.flush();
        System.exit(0);
    }

    /** Since Java 25, `main` need not be static, nor take arguments. */
    static void callMain(Class<?> entry, String[] args) throws ReflectiveOperationException {
        Method main;
        try {
            main = entry.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException error) {
            main = entry.getDeclaredMethod("main");
        }
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = entry.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.setAccessible(true);
        main.invoke(instance, Arrays.copyOf(new Object[] {args}, main.getParameterCount()));
    }

    /** The threads that keep the JVM alive. */
    private static Thread[] others() {
        Thread[] all = new Thread[2 * Thread.activeCount() + 16];
        int count = Thread.enumerate(all);
        int kept = 0;
        for (int n = 0; n < count; n++) {
            boolean isTheJvms = all[n].getName().equals("DestroyJavaVM");
            if (!all[n].isDaemon() && all[n] != Thread.currentThread() && !isTheJvms) {
                all[kept++] = all[n];
            }
        }
        return Arrays.copyOf(all, kept);
    }

    private static boolean areIdle(Thread[] threads) throws InterruptedException {
        for (Thread thread : threads) {
            if (!waitsForWork(thread)) {
                return false;
            }
        }
        // A worker that has a task but no core yet looks idle too. Wake each, and see it wait again.
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        for (Thread thread : threads) {
            long before = waits(bean, thread);
            LockSupport.unpark(thread);
            while (waitsForWork(thread) && LockSupport.getBlocker(thread) != null && waits(bean, thread) == before) {
                Thread.sleep(1);
            }
            if (!waitsForWork(thread)) {
                return false;
            }
        }
        return true;
    }

    /** How often the thread has gone to sleep. */
    @SuppressWarnings("deprecation")
    private static long waits(ThreadMXBean bean, Thread thread) {
        ThreadInfo info = bean.getThreadInfo(thread.getId());
        return info == null ? -1 : info.getWaitedCount();
    }

    private static boolean waitsForWork(Thread thread) {
        String trace = Arrays.toString(thread.getStackTrace());
        boolean hasTimetable = trace.contains("DelayedWorkQueue") || trace.contains("TimerThread.mainLoop");
        Thread.State state = thread.getState();
        if (hasTimetable) {
            return state == Thread.State.WAITING;
        }
        boolean isWaiting = state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
        return isWaiting && trace.contains("ThreadPoolExecutor.getTask");
    }
}
