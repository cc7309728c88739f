package gradersupport;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Runs many cases in one JVM, each with classes and streams of its own. together.rs has the format. */
final class Together {
    private static final int MARK = 0xFF00CA5E;
    private static final int MAX_OUTPUT = 4 << 20;

    private Together() {}

    /** The argument is the class to run. */
    public static void main(String[] args) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(System.in.readAllBytes()));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        int threads = Thread.activeCount();
        while (in.available() > 0) {
            String[] arguments = new String[in.readInt()];
            for (int n = 0; n < arguments.length; n++) {
                arguments[n] = new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
            }
            Capture[] streams = {new Capture(), new Capture()};
            System.setIn(new ByteArrayInputStream(in.readNBytes(in.readInt())));
            System.setOut(new PrintStream(streams[0], false, StandardCharsets.UTF_8));
            System.setErr(new PrintStream(streams[1], false, StandardCharsets.UTF_8));
            int status = run(args[0], arguments);
            if (Thread.activeCount() != threads) {
                halt();
            }
            System.out.flush();
            out.writeInt(MARK);
            out.writeInt(status);
            for (Capture stream : streams) {
                out.writeInt(stream.size());
                stream.writeTo(out);
            }
            out.flush();
        }
    }

    private static int run(String entry, String[] arguments) {
        try {
            Launcher.callMain(new Fresh().loadClass(entry), arguments);
            return 0;
        } catch (InvocationTargetException error) {
            if (!(error.getCause() instanceof Error)) {
                return 1;
            }
        } catch (ReflectiveOperationException | Error error) {
            // The JVM is halted below, as for an Error that the program threw.
        }
        // A lack of stack or of memory may have left the library's own classes in disorder.
        halt();
        return 1;
    }

    /** The grader runs the cases that are left by themselves. */
    private static void halt() {
        Runtime.getRuntime().halt(0);
    }

    private static final class Capture extends ByteArrayOutputStream {
        @Override
        public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            if (size() + length > MAX_OUTPUT) {
                halt();
            }
            super.write(bytes, start, length);
        }
    }

    /** Defines the program's classes anew, so that every static field starts from nothing. */
    private static final class Fresh extends ClassLoader {
        private static final Map<String, byte[]> READ = new HashMap<>();

        Fresh() {
            super(ClassLoader.getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!READ.containsKey(name)) {
                READ.put(name, read(name));
            }
            byte[] bytes = READ.get(name);
            return defineClass(name, bytes, 0, bytes.length);
        }

        private static byte[] read(String name) throws ClassNotFoundException {
            for (String folder : System.getProperty("java.class.path").split(File.pathSeparator)) {
                File file = new File(folder, name.replace('.', '/') + ".class");
                if (file.isFile()) {
                    try (InputStream in = new FileInputStream(file)) {
                        return in.readAllBytes();
                    } catch (IOException error) {
                        throw new ClassNotFoundException(name, error);
                    }
                }
            }
            throw new ClassNotFoundException(name);
        }
    }
}
