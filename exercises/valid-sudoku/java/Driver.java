// The driver for work in Java: prints the answer of Solution.java for each board of the input.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

final class Driver {
    public static void main(String[] args) throws IOException {
        StringBuilder cells = new StringBuilder();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            for (char c : line.strip().startsWith("#") ? new char[0] : line.toCharArray()) {
                if (c == '.' || (c >= '1' && c <= '9')) {
                    cells.append(c);
                }
            }
        }
        if (cells.length() == 0 || cells.length() % 81 != 0) {
            throw new IOException("a board has 9 rows of 9 cells");
        }
        for (int start = 0; start < cells.length(); start += 81) {
            char[][] board = new char[9][9];
            for (int row = 0; row < 9; row++) {
                cells.getChars(start + 9 * row, start + 9 * row + 9, board[row], 0);
            }
            boolean answer = new Solution().isValidSudoku(board);
            System.out.println(answer);
        }
    }
}
