// Holds a Java submission's public members against the assignment's, without running its code.
package coursedriver;

import java.io.File;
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
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

public final class Api {
    private static final File CLASSES = new File(System.getProperty("java.class.path"));

    /** Each required declaration, by its shape. */
    private static final Map<String, String> REQUIRED = new TreeMap<>(Map.of(
            "Sudoku[]", "public Sudoku()",
            "void set[int, int, char]", "public void set(int i, int j, char c)",
            "boolean check[]", "public boolean check()",
            "void print[]", "public void print()"));

    /** Prints a line for each fault. The argument is the student's Sudoku.java. */
    public static void main(String[] args) throws IOException {
        List<String> source = Files.readAllLines(Path.of(args[0]));
        Class<?> sudoku;
        try {
            sudoku = findSudoku();
        } catch (ClassNotFoundException error) {
            System.out.println("api_mismatch `Sudoku` is missing; expected `public class Sudoku`");
            return;
        }
        if (!Modifier.isPublic(sudoku.getModifiers()) || Modifier.isAbstract(sudoku.getModifiers())) {
            System.out.println("api_mismatch expected `public class Sudoku`");
            return;
        }

        List<Member> members = new ArrayList<>(List.of(sudoku.getConstructors()));
        members.addAll(List.of(sudoku.getFields()));
        members.addAll(List.of(sudoku.getMethods()));
        Map<String, String> missing = new TreeMap<>(REQUIRED);
        List<String> extra = new ArrayList<>();
        for (Member member : members) {
            if (missing.remove(shape(member)) == null && !member.isSynthetic() && !isStandard(member, sudoku)) {
                extra.add(member instanceof Constructor ? "Sudoku" : member.getName());
            }
        }
        for (Class<?> inner : sudoku.getClasses()) {
            extra.add(inner.getSimpleName());
        }
        for (String declaration : missing.values()) {
            String name = declaration.replaceAll(".* (\\w+)\\(.*", "$1");
            String place = place(source, "^[\\w\\s]*\\w\\s+" + name + "\\s*\\(");
            System.out.println("api_mismatch " + place + "expected `" + declaration + "`");
        }
        extra.stream().sorted().distinct().forEach(name -> {
            String place = place(source, "\\bpublic\\b(?!\\s+class\\s+Sudoku\\b)[^(=]*\\b" + Pattern.quote(name) + "\\b");
            String what = name.equals("Sudoku") ? "another constructor" : "`" + name + "`";
            System.out.println("extra_public " + place + what + " is public");
        });
    }

    /** The student's class, in whichever package it is. It is not initialised. */
    static Class<?> findSudoku() throws ClassNotFoundException {
        String name = find(CLASSES, "");
        return Class.forName(name == null ? "Sudoku" : name, false, Api.class.getClassLoader());
    }

    private static String find(File folder, String prefix) {
        if (new File(folder, "Sudoku.class").isFile()) {
            return prefix + "Sudoku";
        }
        for (File inner : folder.listFiles()) {
            String name = inner.isDirectory() ? find(inner, prefix + inner.getName() + ".") : null;
            if (name != null) {
                return name;
            }
        }
        return null;
    }

    private static String shape(Member member) {
        if (!(member instanceof Executable) || Modifier.isStatic(member.getModifiers())) {
            return "";
        }
        String head = member instanceof Method ? ((Method) member).getReturnType() + " " + member.getName() : "Sudoku";
        return head + Arrays.toString(((Executable) member).getParameterTypes());
    }

    /** Whether it stands in for a method of the standard library, as `toString` and `compareTo` do. */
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
    private static String place(List<String> source, String regex) {
        for (int n = 0; n < source.size(); n++) {
            if (Pattern.compile(regex).matcher(source.get(n)).find()) {
                return "Sudoku.java:" + (n + 1) + ": ";
            }
        }
        return "";
    }
}
