// Finds what the driver calls in the student's class, even if it is not declared just as it should be.
package coursedriver;

import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

final class Calls {
    /** What an argument can be passed as. The first is the assignment's type. */
    private static final List<Class<?>> INDEX = List.of(int.class, Integer.class, long.class);
    private static final List<Class<?>> CHARACTER = List.of(char.class, Character.class);

    /** It is not initialised until it is used. */
    final Class<?> type;
    /** Each is null if there is nothing that can be called. */
    final Constructor<?> constructor;
    final Method set;
    final Method check;
    final Method print;

    Calls() throws ClassNotFoundException {
        String name = null;
        for (String folder : System.getProperty("java.class.path").split(File.pathSeparator)) {
            name = name == null ? findClass(new File(folder), "") : name;
        }
        type = Class.forName(name == null ? "Sudoku" : name, false, Calls.class.getClassLoader());
        constructor = findConstructor();
        set = findMethod("set", List.of(INDEX, INDEX, CHARACTER));
        print = findMethod("print", List.of());
        Method found = findMethod("check", List.of());
        boolean answers = found != null && List.of(boolean.class, Boolean.class).contains(found.getReturnType());
        check = answers ? found : null;
    }

    /** The student's class may be in any package. */
    private static String findClass(File folder, String prefix) {
        if (new File(folder, "Sudoku.class").isFile()) {
            return prefix + "Sudoku";
        }
        for (File inner : folder.isDirectory() ? folder.listFiles() : new File[0]) {
            String name = inner.isDirectory() ? findClass(inner, prefix + inner.getName() + ".") : null;
            if (name != null) {
                return name;
            }
        }
        return null;
    }

    private Constructor<?> findConstructor() {
        for (Constructor<?> found : type.getDeclaredConstructors()) {
            if (found.getParameterCount() == 0 && !Modifier.isAbstract(type.getModifiers())) {
                found.setAccessible(true);
                return found;
            }
        }
        return null;
    }

    /** Of several, the one whose parameters are nearest to the assignment's. */
    private Method findMethod(String name, List<List<Class<?>>> parameters) {
        Method best = null;
        int least = Integer.MAX_VALUE;
        // Public methods, an interface's among them, and then those of each class that are not.
        List<Method> methods = new ArrayList<>(List.of(type.getMethods()));
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            methods.addAll(List.of(owner.getDeclaredMethods()));
        }
        for (Method method : methods) {
            if (method.getName().equals(name) && distance(method, parameters) < least) {
                best = method;
                least = distance(method, parameters);
            }
        }
        return best != null && best.trySetAccessible() ? best : null;
    }

    private static int distance(Method method, List<List<Class<?>>> parameters) {
        Class<?>[] types = method.getParameterTypes();
        if (types.length != parameters.size()) {
            return Integer.MAX_VALUE;
        }
        int sum = 0;
        for (int n = 0; n < types.length; n++) {
            int place = parameters.get(n).indexOf(types[n]);
            if (place < 0) {
                return Integer.MAX_VALUE;
            }
            sum += place;
        }
        return sum;
    }
}
