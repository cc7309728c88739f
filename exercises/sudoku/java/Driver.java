// The driver for work in Java. It reads both forms of input, just as src/main.rs does.
package coursedriver;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

public final class Driver {
    private static final List<String> COMMANDS = List.of("set", "row", "check", "print", "new", "swap");

    private final Calls calls = new Calls();
    private Object sudoku = calls.constructor.newInstance();
    /** Null until `swap` needs it. */
    private Object other;

    private static final class BadInput extends Exception {
        BadInput(String cause) {
            super(cause);
        }
    }

    private Driver() throws ReflectiveOperationException {}

    public static void main(String[] args) throws Throwable {
        if (args.length > 0 && (args[0].equals("--help") || args[0].equals("-h"))) {
            System.out.println("Usage: java coursedriver.Driver [FILE]\n");
            System.out.println("Reads a script (set, row, check, print, swap, new), or a board on each line,");
            System.out.println("from FILE or from standard input, and carries it out on your Sudoku.");
            return;
        }
        String name = args.length > 0 ? args[0] : "standard input";
        try {
            byte[] input = args.length > 0 ? Files.readAllBytes(Path.of(name)) : System.in.readAllBytes();
            new Driver().read(lines(decode(input)));
        } catch (IOException error) {
            exit(2, "error: cannot open " + name);
        } catch (BadInput error) {
            exit(2, "error: " + name + ", " + error.getMessage());
        } catch (InvocationTargetException error) {
            throw error.getCause();
        }
        System.out.flush();
    }

    private void read(List<String> lines) throws BadInput, ReflectiveOperationException {
        String opening = "";
        for (int n = 0; n < lines.size() && opening.isEmpty(); n++) {
            opening = firstWord(lines.get(n).strip()).toLowerCase(Locale.ROOT);
        }
        boolean isScript = opening.startsWith("#") || COMMANDS.contains(opening);
        for (int n = 0; n < lines.size(); n++) {
            try {
                if (isScript) {
                    command(lines.get(n).strip());
                } else {
                    board(lines.get(n));
                }
            } catch (BadInput error) {
                throw new BadInput("line " + (n + 1) + ": " + error.getMessage());
            }
        }
    }

    private void board(String line) throws ReflectiveOperationException {
        sudoku = calls.constructor.newInstance();
        for (int k = 0; k < line.length(); k++) {
            calls.set.invoke(sudoku, k / 9, k % 9, line.charAt(k));
        }
        System.out.println("Read the following sudoku:");
        calls.print.invoke(sudoku);
        if ((Boolean) calls.check.invoke(sudoku)) {
            System.out.println("The sudoku is legal.");
        }
        System.out.println();
    }

    private void command(String line) throws BadInput, ReflectiveOperationException {
        String word = firstWord(line).toLowerCase(Locale.ROOT);
        String rest = afterWord(line);
        if (word.isEmpty() || word.startsWith("#")) {
            return;
        } else if (!COMMANDS.contains(word)) {
            throw new BadInput("unknown command \"" + word + "\"; the commands are " + String.join(", ", COMMANDS));
        } else if (word.equals("set")) {
            set(index(firstWord(rest)), index(firstWord(afterWord(rest))), afterWord(afterWord(rest)));
            return;
        } else if (word.equals("row")) {
            row(index(firstWord(rest)), afterWord(rest));
            return;
        } else if (!rest.isEmpty()) {
            throw new BadInput("`" + word + "` stands alone, but \"" + rest + "\" follows");
        }
        System.out.println("> " + word);
        if (word.equals("check")) {
            System.out.println(calls.check.invoke(sudoku));
        } else if (word.equals("print")) {
            calls.print.invoke(sudoku);
        } else if (word.equals("swap")) {
            Object next = other == null ? calls.constructor.newInstance() : other;
            other = sudoku;
            sudoku = next;
        } else {
            sudoku = calls.constructor.newInstance();
            other = null;
        }
    }

    private void set(int i, int j, String text) throws BadInput, ReflectiveOperationException {
        boolean isQuoted = text.length() == 3 && text.startsWith("'") && text.endsWith("'");
        if (text.length() != 1 && !isQuoted) {
            throw new BadInput("\"" + text + "\" is not one `char`, bare or in single quotes");
        }
        char c = text.charAt(isQuoted ? 1 : 0);
        String quote = isWhiteSpace(c) ? "'" : "";
        System.out.println("> set " + i + " " + j + " " + quote + c + quote);
        calls.set.invoke(sudoku, i, j, c);
    }

    private void row(int i, String word) throws BadInput, ReflectiveOperationException {
        if (word.isEmpty() || !afterWord(word).isEmpty()) {
            throw new BadInput("`row` takes a row and one word, as in row 0 53..7....");
        }
        System.out.println("> row " + i + " " + word);
        for (int k = 0; k < word.length(); k++) {
            if (word.charAt(k) != '.') {
                calls.set.invoke(sudoku, i, k, word.charAt(k));
            }
        }
    }

    private static int index(String word) throws BadInput {
        try {
            return Integer.parseInt(word);
        } catch (NumberFormatException error) {
            throw new BadInput("the index \"" + word + "\" is not a whole number that fits an int");
        }
    }

    private static String firstWord(String text) {
        int end = 0;
        while (end < text.length() && !isWhiteSpace(text.charAt(end))) {
            end++;
        }
        return text.substring(0, end);
    }

    private static String afterWord(String text) {
        return text.substring(firstWord(text).length()).strip();
    }

    /** Unicode's white space, as Rust has it: Java's own leaves out the no-break spaces. */
    private static boolean isWhiteSpace(char c) {
        return Character.isSpaceChar(c) || (c >= '\t' && c <= '\r') || c == 0x85;
    }

    private static String decode(byte[] bytes) {
        if (bytes.length >= 2 && (bytes[0] & 0xFE) == 0xFE && (bytes[0] ^ bytes[1]) == 1) {
            return new String(bytes, StandardCharsets.UTF_16);
        }
        try {
            String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException error) {
            return new String(bytes, StandardCharsets.ISO_8859_1);
        }
    }

    private static List<String> lines(String text) {
        List<String> lines = new ArrayList<>(List.of(text.replace("\r\n", "\n").split("\n", -1)));
        if (lines.get(lines.size() - 1).isEmpty()) {
            lines.remove(lines.size() - 1);
        }
        return lines;
    }

    private static void exit(int status, String message) {
        System.out.flush();
        System.err.println(message);
        System.exit(status);
    }
}
