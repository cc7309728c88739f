// Right, in Java. The tests' wrong submissions are edits of it.
package fi.example.sudoku;

import java.util.Arrays;

public class Sudoku {
    private final char[][] cells = new char[9][9];

    public Sudoku() {
        for (char[] row : cells) {
            Arrays.fill(row, ' ');
        }
    }

    public void set(int i, int j, char c) {
        if (i < 0 || i > 8 || j < 0 || j > 8) {
            System.out.format("Trying to access illegal cell (%d, %d)!%n", i, j);
        } else if (c != ' ' && (c < '1' || c > '9')) {
            System.out.format("Trying to set illegal character %c to (%d, %d)!%n", c, i, j);
        } else {
            cells[i][j] = c;
        }
    }

    public boolean check() {
        for (int unit = 0; unit < 27; unit++) {
            int n = unit % 9;
            int[] seen = new int[128];
            for (int k = 0; k < 9; k++) {
                seen[unit < 9 ? cells[n][k] : unit < 18 ? cells[k][n] : cells[n / 3 * 3 + k / 3][n % 3 * 3 + k % 3]]++;
            }
            for (char digit = '1'; digit <= '9'; digit++) {
                if (seen[digit] > 1) {
                    String block = "Block at (" + n / 3 * 3 + ", " + n % 3 * 3 + ")";
                    System.out.println((unit < 9 ? "Row " + n : unit < 18 ? "Column " + n : block) + " has multiple " + digit + "'s!");
                    return false;
                }
            }
        }
        return true;
    }

    public void print() {
        System.out.print(this);
    }

    @Override
    public String toString() {
        String thick = "#".repeat(37) + "\n";
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 9; i++) {
            text.append(i % 3 == 0 ? thick : "#---+---+---".repeat(3) + "#\n");
            for (int j = 0; j < 9; j++) {
                text.append(j % 3 == 0 ? "# " : "| ").append(cells[i][j]).append(' ');
            }
            text.append("#\n");
        }
        return text + thick;
    }
}
