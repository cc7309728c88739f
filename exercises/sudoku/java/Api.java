// Compares a Java submission's public members with the assignment's, without running its code.
package coursedriver;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

public final class Api {
    private final List<String> source;

    private Api(List<String> source) {
        this.source = source;
    }

    /** Prints a line for each fault. The argument is the student's Sudoku.java. */
    public static void main(String[] args) throws IOException {
        try {
            new Api(Files.readAllLines(Path.of(args[0]))).compare(new Calls());
        } catch (ClassNotFoundException error) {
            System.out.println("api_mismatch `Sudoku` is missing; expected `public class Sudoku`");
        }
    }

    private void compare(Calls calls) {
        Class<?> sudoku = calls.type;
        if (Modifier.isAbstract(sudoku.getModifiers())) {
            System.out.println("api_mismatch expected `public class Sudoku`");
            return;
        }
        boolean isPublic = Modifier.isPublic(sudoku.getModifiers());
        if (!isPublic) {
            String place = place("\\bclass\\s+Sudoku\\b");
            System.out.println("wrong_signature " + place + "expected `public class Sudoku`");
        }
        // The constructor that Java supplies is only as public as its class.
        if (isPublic || calls.constructor == null) {
            require(calls.constructor, "Sudoku", "public Sudoku()", "[]");
        }
        require(calls.check, "check", "public boolean check()", "boolean[]");
        require(calls.print, "print", "public void print()", "void[]");
        require(calls.set, "set", "public void set(int i, int j, char c)", "void[int, int, char]");

        List<Member> members = new ArrayList<>(List.of(sudoku.getConstructors()));
        members.addAll(List.of(sudoku.getFields()));
        members.addAll(List.of(sudoku.getMethods()));
        members.removeAll(Arrays.asList(calls.constructor, calls.check, calls.print, calls.set));
        Set<String> extra = new TreeSet<>();
        for (Member member : members) {
            if (!member.isSynthetic() && !isStandard(member, sudoku)) {
                extra.add(member instanceof Constructor ? "Sudoku" : member.getName());
            }
        }
        for (Class<?> inner : sudoku.getClasses()) {
            extra.add(inner.getSimpleName());
        }
        for (String name : extra) {
            String place = place("\\bpublic\\b(?!\\s+class\\s+Sudoku\\b)[^(=]*\\b" + Pattern.quote(name) + "\\b");
            String what = name.equals("Sudoku") ? "another constructor" : "`" + name + "`";
            System.out.println("extra_public " + place + what + " is public");
        }
    }

    /** What the driver can call, but is declared otherwise, costs only the points for the API. */
    private void require(Executable found, String name, String declaration, String shape) {
        if (found != null && Modifier.isPublic(found.getModifiers()) && shape(found).equals(shape)) {
            return;
        }
        String place = place("^[\\w\\s]*\\b(?<!new )" + name + "\\s*\\([^;]*\\)\\s*(\\{|throws|$)");
        String kind = found == null ? "api_mismatch " : "wrong_signature ";
        System.out.println(kind + place + "expected `" + declaration + "`");
    }

    private static String shape(Executable member) {
        String head = Modifier.isStatic(member.getModifiers()) ? "static " : "";
        String result = member instanceof Method ? ((Method) member).getReturnType().getName() : "";
        return head + result + Arrays.toString(member.getParameterTypes());
    }

    /** Whether it overrides a method of the standard library, as `toString` and `compareTo` do. */
    private static boolean isStandard(Member member, Class<?> type) {
        if (!(member instanceof Method) || type == null) {
            return false;
        }
        for (Method method : type.getDeclaredMethods()) {
            boolean isAlike = method.getName().equals(member.getName())
                    && method.getParameterCount() == ((Method) member).getParameterCount();
            if (isAlike && type.getName().startsWith("java.")) {
                return true;
            }
        }
        return isStandard(member, type.getSuperclass())
                || Arrays.stream(type.getInterfaces()).anyMatch(parent -> isStandard(member, parent));
    }

    /** Reflection knows no line numbers, so the source is searched. */
    private String place(String regex) {
        for (int n = 0; n < source.size(); n++) {
            if (Pattern.compile(regex).matcher(source.get(n)).find()) {
                return "Sudoku.java:" + (n + 1) + ": ";
            }
        }
        return "";
    }
}
