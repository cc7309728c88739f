class Solution:
    def isValidSudoku(self, board):
        seen = []
        for i, row in enumerate(board):
            for j, digit in enumerate(row):
                if digit != ".":
                    seen += [("row", i, digit), ("column", j, digit), (i // 3, j // 3, digit)]
        return len(seen) == len(set(seen))
