package gradersupport;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a line of JSON for each test as it ends. Arguments: CLASS [--show] [TEST]... */
final class TestReport {
    private static final int MOST_CHARACTERS = 10_000;
    private static final Pattern VALUES = Pattern.compile("expected: ?<(.*)> but was: ?<(.*)>", Pattern.DOTALL);

    final String className;
    /** The tests to run; all of them if it is empty. */
    final List<String> chosen;
    private final boolean isShown;
    private final PrintStream report = new PrintStream(new FileOutputStream("grader.report"), true, "UTF-8");
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private boolean hasFailed;

    TestReport(String[] arguments) throws IOException {
        className = arguments[0];
        chosen = new ArrayList<>(List.of(arguments).subList(1, arguments.length));
        isShown = chosen.remove("--show");
        if (!isShown) {
            PrintStream capture = new PrintStream(printed, true, "UTF-8");
            System.setOut(capture);
            System.setErr(capture);
        }
    }

    /** A test's name, with those of the classes that are nested in the file's own. */
    String name(String owner, String method) {
        int nested = owner.indexOf('$');
        return nested < 0 ? method : owner.substring(nested + 1).replace("$", "::") + "::" + method;
    }

    void write(String test, String outcome) {
        report.println("{\"test\":" + quoted(test) + ",\"outcome\":" + quoted(outcome) + "}");
        printed.reset();
    }

    void writeFailure(String test, Throwable error) {
        hasFailed = true;
        StringWriter trace = new StringWriter();
        error.printStackTrace(new PrintWriter(trace));
        if (isShown) {
            trace.toString().lines().filter(line -> !line.matches("\\s+at (org\\.|java\\.base/|gradersupport).*"))
                .forEach(System.err::println);
        }
        String at = "null";
        for (StackTraceElement frame : error.getStackTrace()) {
            if (frame.getClassName().split("\\$")[0].equals(className) && frame.getLineNumber() > 0) {
                at = "[" + quoted(frame.getFileName()) + "," + frame.getLineNumber() + "]";
            }
        }
        String message = error.getMessage() == null ? "" : error.getMessage();
        String output = new String(printed.toByteArray(), StandardCharsets.UTF_8);
        report.println("{\"test\":" + quoted(test)
            + ",\"outcome\":" + quoted(error instanceof AssertionError ? "failed" : "raised")
            + ",\"message\":" + quoted(message)
            + ",\"first_is_expected\":true,\"values\":" + values(error, message)
            + ",\"trace\":" + quoted("Exception in thread \"main\" " + trace)
            + ",\"printed\":" + quoted(output.substring(Math.max(0, output.length() - MOST_CHARACTERS)))
            + ",\"at\":" + at + "}");
        printed.reset();
    }

    /** Threads that the work has left running must not keep the JVM alive. */
    void finish() {
        Runtime.getRuntime().halt(hasFailed ? 1 : 0);
    }

    /** By reflection, since each library has its own error with these two methods. */
    private static String values(Throwable error, String message) {
        List<String> values = new ArrayList<>();
        try {
            for (String getter : List.of("getExpected", "getActual")) {
                Object value = error.getClass().getMethod(getter).invoke(error);
                if (!(value instanceof String)) {
                    value = value.getClass().getMethod("getStringRepresentation").invoke(value);
                }
                values.add(quoted(value.toString()));
            }
        } catch (ReflectiveOperationException | NullPointerException noValues) {
            Matcher found = VALUES.matcher(message);
            if (!found.find()) {
                return "null";
            }
            values = List.of(quoted(found.group(1)), quoted(found.group(2)));
        }
        return values.toString();
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char c : text.substring(0, Math.min(text.length(), MOST_CHARACTERS)).toCharArray()) {
            json.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
        }
        return json.append('"').toString();
    }
}
